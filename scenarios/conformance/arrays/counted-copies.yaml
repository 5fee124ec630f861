description: hipMemcpyToArray and hipMemcpyFromArray move as many bytes as they are told to, row after row.
tags: [conformance, arrays]
matrix:
  rows: [8, 1]
known_failures:
  - when: backend == "hip" and rows == 1
    verdict: fail
    reason: HIP divides the count by the array's height to get a row's width, and so copies only some of the bytes
  - when: backend == "hip" and runtime_version == 603
    verdict: fail
    reason: HIP 6.3 takes a row's number of elements for its number of bytes in pinned memory

buffers:
  numbers: {size: 64 * rows, memory: pinned}
  seen: {size: 64 * rows, memory: pinned}

steps:
  - fill: {buffer: numbers, type: i32, value: element + 1}
  - fill: {buffer: seen, value: 0}
  - hipMallocArray: [a, {x: 32, f: hipChannelFormatKindSigned}, 16, 8, 0]
  - hipMemcpyToArray: [a, 0, 0, numbers, 64 * rows, hipMemcpyHostToDevice]
  - hipMemcpyFromArray: [seen, a, 0, 0, 64 * rows, hipMemcpyDeviceToHost]
  - check: {buffer: seen, type: i32, equals: element + 1}
  - hipFreeArray: a
