description: A batch makes its writes, and holds its stream until its waits are over.
requires: runtime_version >= 604
streams: [s]
buffers:
  words: {size: 32, memory: pinned}

steps:
  - fill: {buffer: words, value: 0}
  - hipCtxGetCurrent: context
  - hipGraphCreate: [g, 0]
  - hipGraphAddBatchMemOpNode:
      - node
      - g
      - []
      - 0
      - ctx: context
        count: 4
        paramArray:
          - writeValue: {operation: hipStreamMemOpWriteValue32, address: words, value: 5}
          - writeValue: {operation: hipStreamMemOpWriteValue64, address: words + 8, value64: 6 << 32}
          - waitValue: {operation: hipStreamMemOpWaitValue32, address: words + 16, value: 7, flags: hipStreamWaitValueEq}
          - waitValue: {operation: hipStreamMemOpWaitValue64, address: words + 24, value64: 1 << 32, flags: hipStreamWaitValueGte}
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - fill: {buffer: words + 16, type: i32, count: 1, value: 7}
  - sleep: 20ms
  - {query: s, expect: not_ready}
  - fill: {buffer: words + 28, type: i32, value: 2}
  - sync: s
  - check: {buffer: words, type: i32, count: 4, equals: "if(element == 0, 5, if(element == 3, 6, 0))"}

  # HIP 7.2 refuses every batch outside a graph.
  - hipStreamBatchMemOp: [s, 1, [writeValue: {operation: hipStreamMemOpWriteValue32, address: words, value: 8}], 0]
    expect: {hip7.2: invalid_value}
  - sync: s
  - check: {buffer: words, type: i32, count: 1, equals: "if(runtime_version == 702, 5, 8)"}
