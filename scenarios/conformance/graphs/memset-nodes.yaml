description: A memset node fills its rows with elements, gives its parameters back, and can be changed.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  dev: {size: 32}
  host: {size: 32, memory: pinned}

routines:
  run:
    params: [graph]
    steps:
      - memset: {buffer: dev, value: 0, stream: s}
      - hipGraphLaunch: [graph, s]
      - memcpy: {to: host, from: dev, stream: s}
      - sync: s

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [rows, g, [], 0, {dst: dev, value: 7, elementSize: 1, width: 3, height: 2, pitch: 16}]
  - hipGraphMemsetNodeGetParams: [rows, p]
  - assert: p.dst == dev and p.value == 7 and p.elementSize == 1 and p.width == 3 and p.height == 2 and p.pitch == 16
  - hipGraphInstantiate: [x, g, null, null, 0]
  - {use: run, with: {graph: x}}
  - check: {buffer: host, equals: "if(element % 16 < 3, 7, 0)"}
  - hipGraphExecMemsetNodeSetParams: [x, rows, {from: p, dst: dev + 13, value: 5}]
  - {use: run, with: {graph: x}}
  - check: {buffer: host, equals: "if(element % 16 >= 13, 5, 0)"}
  # Several rows keep their shape in an executable graph.
  - {hipGraphExecMemsetNodeSetParams: [x, rows, {from: p, width: 2}], expect: invalid_value}
  - hipGraphMemsetNodeSetParams: [rows, {dst: dev, value: 9, elementSize: 4, width: 8, height: 1}]
  - hipGraphInstantiate: [y, g, null, null, 0]
  - {use: run, with: {graph: y}}
  - check: {buffer: host, type: u32, equals: 9}

  - hipCtxGetCurrent: context
  - hipGraphCreate: [h, 0]
  - hipDrvGraphAddMemsetNode: [row, h, [], 0, {dst: dev, value: 1, elementSize: 1, width: 4, height: 1}, context]
  - hipGraphInstantiate: [z, h, null, null, 0]
  - hipDrvGraphExecMemsetNodeSetParams: [z, row, {dst: dev, value: 2, elementSize: 1, width: 6, height: 1}, context]
  - {use: run, with: {graph: z}}
  - check: {buffer: host, equals: "if(element < 6, 2, 0)"}

  - {hipGraphAddMemsetNode: [n, h, [], 0, {from: p, dst: null}], expect: invalid_value}
  - {hipGraphAddMemsetNode: [n, h, [], 0, {from: p, width: 0}], expect: invalid_value}
  - {hipGraphAddMemsetNode: [n, h, [], 0, {from: p, elementSize: 3}], expect: invalid_value}
  - {hipGraphAddMemsetNode: [n, h, [], 0, {from: p, pitch: 2}], expect: invalid_value}
  - {hipGraphMemsetNodeGetParams: [rows, null], expect: invalid_value}
  - {hipGraphMemsetNodeSetParams: [rows, {from: p, height: 0}], expect: invalid_value}
  - {hipDrvGraphAddMemsetNode: [n, h, [], 0, {dst: dev, elementSize: 1, width: 4, height: 0}, context], expect: invalid_value}
  - {hipDrvGraphExecMemsetNodeSetParams: [x, row, {dst: dev, elementSize: 1, width: 4, height: 1}, context], expect: invalid_value}
