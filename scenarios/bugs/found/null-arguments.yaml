description: A null output or a null description of a copy does not crash.
tags: [bugs, found, errors]
known_failures:
  - when: backend == "hip" and runtime_version <= 702 and (call != "hipMemcpy3DAsync" or runtime_version == 702)
    verdict: crash
    reason: These functions use the pointer without checking it
matrix: {call: [hipMemPtrGetInfo, hipGetFuncBySymbol, hipDrvMemcpy2DUnaligned, hipMemcpy3DAsync]}

streams: [s]
buffers: {dev: {size: 64}}
kernels: {empty: {builtin: empty, via: registered}}

steps:
  - {when: call == "hipMemPtrGetInfo", hipMemPtrGetInfo: [dev, null], expect: invalid_value}
  # CUDA accepts this one.
  - {when: call == "hipGetFuncBySymbol", hipGetFuncBySymbol: [null, empty], expect: [invalid_value, success]}
  - {when: call == "hipDrvMemcpy2DUnaligned", hipDrvMemcpy2DUnaligned: [null], expect: invalid_value}
  # HIP 7.2 checks this one only outside a capture.
  - when: call == "hipMemcpy3DAsync"
    steps:
      - begin_capture: s
      - {hipMemcpy3DAsync: [null, s], expect: invalid_value}
      - {hipStreamEndCapture: [s, graph], expect: any}
