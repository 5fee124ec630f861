description: A batch node writes and waits for words of memory, gives its operations back, and can be changed.
tags: [conformance, graphs, errors]
requires: backend != "hip" or runtime_version >= 604

streams: [s]
buffers:
  word: {size: 4, memory: mapped}

routines:
  run:
    params: [graph, value]
    steps:
      - hipGraphLaunch: [graph, s]
      - sync: s
      - check: {buffer: word, type: u32, equals: value}

steps:
  - fill: {buffer: word, value: 0}
  - hipCtxGetCurrent: context
  - hipGraphCreate: [g, 0]
  - hipGraphAddBatchMemOpNode: [batch, g, [], 0, {ctx: context, count: 1, paramArray: [writeValue: {operation: hipStreamMemOpWriteValue32, address: word, value: 1}]}]
  - hipGraphBatchMemOpNodeGetParams: [batch, p]
  - assert: p.count == 1 and p.flags == 0
  - hipGraphInstantiate: [x, g, null, null, 0]
  - {use: run, with: {graph: x, value: 1}}
  - hipGraphExecBatchMemOpNodeSetParams: [x, batch, {ctx: context, count: 1, paramArray: [writeValue: {operation: hipStreamMemOpWriteValue32, address: word, value: 2}]}]
  - {use: run, with: {graph: x, value: 2}}
  - hipGraphBatchMemOpNodeSetParams: [batch, &two {ctx: context, count: 2, paramArray: [waitValue: {operation: hipStreamMemOpWaitValue32, address: word, value: 2}, writeValue: {operation: hipStreamMemOpWriteValue32, address: word, value: 3}]}]
  - hipGraphInstantiate: [y, g, null, null, 0]
  - {use: run, with: {graph: y, value: 3}}

  - {hipGraphExecBatchMemOpNodeSetParams: [x, batch, *two], expect: {hip: success, otherwise: invalid_value}}
  - {hipGraphAddBatchMemOpNode: [n, g, [], 0, null], expect: invalid_value}
  - {hipGraphBatchMemOpNodeGetParams: [batch, null], expect: invalid_value}
  - {hipGraphBatchMemOpNodeSetParams: [null, *two], expect: invalid_value}
