description: Either output of hipMemGetAddressRange may be left out.
tags: [bugs, found, memory]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: crash, reason: HIP writes both outputs without checking them}

buffers: {dev: {size: 4KiB}}

steps:
  - hipMemGetAddressRange: [null, size, dev + 16]
  - hipMemGetAddressRange: [start, null, dev + 16]
  - assert: start == dev and size == 4KiB
