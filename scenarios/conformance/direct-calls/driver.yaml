name: direct-driver
description: The stream and event functions of CUDA's driver do what the runtime's do, and run on HIP as those.
tags: [conformance, direct-calls, streams, events]

gates: [g]
latches: [called]

steps:
  - cuStreamCreate: [s, CU_STREAM_NON_BLOCKING]
  - cuStreamCreateWithPriority: [urgent, CU_STREAM_DEFAULT, -1]
  - cuEventCreate: [start, CU_EVENT_DEFAULT]
  - cuEventCreate: [stop, CU_EVENT_BLOCKING_SYNC]
  - hipStreamGetPriority: [urgent, priority]
  - assert: priority == -1

  - cuEventRecord: [start, s]
  - hold: {gate: g, stream: s}
  - cuEventRecord: [stop, s]
  - cuStreamWaitEvent: [urgent, stop, CU_EVENT_WAIT_DEFAULT]
  - cuLaunchHostFunc: [urgent, {steps: [raise: called]}, null]
  - {cuStreamQuery: urgent, expect: not_ready}
  - {cuEventElapsedTime: [ms, start, stop], expect: not_ready}
  - release: g
  - cuEventSynchronize: stop
  - cuEventElapsedTime: [ms, start, stop]
  - cuStreamSynchronize: urgent
  - assert: [ms >= 0, called]

  - {cuStreamCreate: [null, 0], expect: invalid_value}
  - {cuStreamCreateWithPriority: [other, 99, 0], expect: invalid_value}
  - {cuEventCreate: [other, 99], expect: invalid_value}
  - {cuEventRecord: [null, s], expect: invalid_handle}
  - {cuEventSynchronize: [null], expect: invalid_handle}
  - {cuStreamWaitEvent: [s, null, 0], expect: invalid_handle}
  - {cuLaunchHostFunc: [s, null, null], expect: invalid_value}
  - {cuEventDestroy: [null], expect: invalid_handle}
  - {cuStreamDestroy: default, expect: invalid_handle}

  - cuEventDestroy: start
  - cuEventDestroy: stop
  - cuStreamDestroy: urgent
  - cuStreamDestroy: s
