description: A batch writes words of memory, and holds its stream until the words that it waits for are there.
tags: [conformance, memory, streams]
requires: backend != "hip" or runtime_version >= 604
stall: 10s
known_failures:
  - when: backend == "hip" and runtime_version == 702
    reason: HIP 7.2 refuses every batch

streams: [s]
buffers:
  words: {size: 24, memory: mapped}

steps:
  - fill: {buffer: words, value: 0}
  - hipStreamBatchMemOp:
      - s
      - 2
      - - &write {writeValue: {operation: hipStreamMemOpWriteValue32, address: words, value: 7}}
        - {writeValue: {operation: hipStreamMemOpWriteValue64, address: words + 8, value64: 0x100000002}}
      - 0
  - sync: s
  - check: {buffer: words, type: u64, count: 2, equals: "if(element == 0, 7, 0x100000002)"}

  - hipStreamBatchMemOp:
      - s
      - 2
      - - {waitValue: {operation: hipStreamMemOpWaitValue32, address: words, value: 7, flags: hipStreamWaitValueEq}}
        - {waitValue: {operation: hipStreamMemOpWaitValue64, address: words + 16, value64: 5, flags: hipStreamWaitValueGte}}
      - 0
  - {query: s, expect: not_ready}
  - fill: {buffer: words + 16, type: u64, value: 6}
  - sync: s

  - {hipStreamBatchMemOp: [s, 1, [*write], 1], expect: invalid_value}
  - {hipStreamBatchMemOp: [s, 1, [{operation: 0}], 0], expect: invalid_value, when: backend != "hip"}
