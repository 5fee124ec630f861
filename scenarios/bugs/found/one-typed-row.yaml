description: A 2D memset of two-byte elements counts its width in elements, even when it has only one row.
tags: [bugs, found, memory]
requires: backend != "hip" or runtime_version >= 700
known_failures:
  - {when: backend == "hip" and runtime_version == 702, verdict: fail, reason: HIP counts a single row's width in bytes}

buffers: {dev: {size: 256}, host: {size: 256, memory: pinned}}

steps:
  - memset: {buffer: dev, value: 0}
  # An odd width would abort HIP.
  - hipMemsetD2D16: [dev, 64, 0x1234, 8, 1]
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: u16, equals: "if(element < 8, 0x1234, 0)"}
