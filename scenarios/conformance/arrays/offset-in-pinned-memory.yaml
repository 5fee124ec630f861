description: hipMemcpyHtoA and hipMemcpyAtoH use the address that they are given, even if it lies inside a pinned buffer.
tags: [conformance, arrays]
known_failures:
  - when: backend == "hip" and runtime_version < 700
    verdict: fail
    reason: HIP 6 copies from or to the start of the pinned buffer

buffers:
  numbers: {size: 128, memory: pinned}
  seen: {size: 128, memory: pinned}

steps:
  - fill: {buffer: numbers, value: element + 1}
  - fill: {buffer: seen, value: 0}
  - hipArrayCreate: [a, {Width: 64, Format: HIP_AD_FORMAT_UNSIGNED_INT8, NumChannels: 1}]
  - hipMemcpyHtoA: [a, 0, numbers + 64, 64]
  - hipMemcpyAtoH: [seen + 64, a, 0, 64]
  - check: {buffer: seen, equals: "if(element < 64, 0, element + 1)"}
  - hipArrayDestroy: a
