# Not on Windows: it commits all of a buffer, and these are large.
description: On cpu, a buffer that was freed long ago still gives a status, and later pageable memory is not taken for one.
timeout: 60s
params:
  # At 8 GiB each, they use up all the addresses that the device may set aside.
  large_buffers: 2500
buffers:
  host: {size: 16, memory: pinned}

steps:
  - alloc: {name: dev, size: 1MiB}
  - alloc: {name: pinned, size: 1MiB, memory: pinned}
  - free: dev
  - free: pinned
  - repeat: 200
    steps:
      - alloc: {name: brief, size: 1MiB}
      - free: brief
      - alloc: {name: plain, size: 1MiB, memory: pageable}
      - hipMemcpy: [plain, host, 16, hipMemcpyDefault]
      - free: plain
  - {hipMemcpy: [host, dev, 16, hipMemcpyDefault], expect: invalid_value}
  - {hipMemcpy: [pinned + 4KiB, host, 16, hipMemcpyDefault], expect: invalid_value}
  - {hipHostRegister: [pinned, 4KiB, 0], expect: invalid_value}

  - alloc: {name: kept, size: 16}
  - memset: {buffer: kept, value: 7}
  - repeat: large_buffers
    steps:
      - alloc: {name: large, size: 8GiB}
      - hipMemcpy: [large, host, 16, hipMemcpyDefault]
      - free: large
  - memcpy: {to: host, from: kept}
  - check: {buffer: host, equals: 7}
