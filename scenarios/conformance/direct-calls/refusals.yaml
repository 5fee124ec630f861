name: direct-refusals
description: A second form of a function refuses what the first form does.
tags: [conformance, direct-calls, errors]

streams: [s]
buffers: {dev: {size: 64}, words: {size: 64, memory: mapped}, plain: {size: 64, memory: pageable}}

steps:
  - {hipMemsetD8: [null, 1, 4], expect: invalid_value}
  - {hipMemsetD8Async: [null, 1, 4, s], expect: invalid_value}
  - {hipMemsetD16Async: [null, 1, 4, s], expect: invalid_value}
  - {hipMemcpyPeerAsync: [dev, devices, dev + 32, 0, 4, s], expect: invalid_device}
  - {hipFreeAsync: [plain, s], expect: invalid_value}
  - {hipGetFuncBySymbol: [function, null], expect: invalid_device_function}

  - hipStreamWriteValue64: [s, words, 1 << 40, 0]
  - hipStreamWaitValue64: [s, words, 1 << 40, hipStreamWaitValueEq, 0xffffffffffffffff]
  - sync: s
  - check: {buffer: words, type: u64, count: 1, equals: 1 << 40}
  - {hipStreamWriteValue64: [s, null, 1, 0], expect: invalid_value}
  - {hipStreamWaitValue32: [s, null, 1, 0, 0xffffffff], expect: invalid_value}
  - {hipStreamWaitValue64: [s, null, 1, 0, 0xffffffffffffffff], expect: invalid_value}
  - {cuStreamWaitValue64: [s, null, 1, 0], expect: invalid_value}

  - {hipStreamGetCaptureInfo: [s, null, null], expect: invalid_value}
  - {cudaStreamGetCaptureInfo: [s, null, null, null, null, null, null], expect: invalid_value}
  - {cudaStreamUpdateCaptureDependencies: [s, null, null, 0, 0], expect: illegal_state}
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [node, g, [], 0]
  - {cudaGraphAddDependencies: [g, [node], [node], null, 1], expect: invalid_value}
  - {cudaGraphRemoveDependencies: [g, [node], [node], null, 1], expect: invalid_value}
  - {cudaGraphAddNode: [other, g, null, null, 0, null], expect: invalid_value}
  - hipGraphDestroy: g
  - {hipGraphExecDestroy: [null], expect: invalid_value}
