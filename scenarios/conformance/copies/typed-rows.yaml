description: The driver's 2D memsets store an element of one, two or four bytes in each row.
tags: [conformance, memory, copies]
requires: backend != "hip" or runtime_version >= 700

streams: [s]
buffers:
  dev: {size: 256}
  host: {size: 256, memory: pinned}

routines:
  download:
    - memcpy: {to: host, from: dev}
    - memset: {buffer: dev, value: 0}

steps:
  - memset: {buffer: dev, value: 0}
  - hipMemsetD2D8: [dev, 64, 0x12, 5, 2]
  - hipMemsetD2D8Async: [dev + 128, 64, 0x12, 5, 2, s]
  - use: download
  - check: {buffer: host, equals: "if(element % 64 < 5, 0x12, 0)"}
  - hipMemsetD2D16: [dev, 64, 0x1234, 6, 2]
  - hipMemsetD2D16Async: [dev + 128, 64, 0x1234, 6, 2, s]
  - use: download
  - check: {buffer: host, type: u16, equals: "if(element % 32 < 6, 0x1234, 0)"}
  - hipMemsetD2D32: [dev, 64, 0x12345678, 8, 2]
  - hipMemsetD2D32Async: [dev + 128, 64, 0x12345678, 8, 2, s]
  - use: download
  - check: {buffer: host, type: u32, equals: "if(element % 16 < 8, 0x12345678, 0)"}

  - {hipMemsetD2D8: [dev, 8, 1, 16, 2], expect: invalid_value}
  - {hipMemsetD2D16: [dev + 1, 64, 1, 8, 2], expect: {hip: success, otherwise: invalid_value}}
  - {hipMemsetD2D32: [null, 64, 1, 8, 2], expect: invalid_value}
  - {hipMemsetD2D8Async: [null, 64, 1, 8, 2, s], expect: invalid_value}
  - {hipMemsetD2D16Async: [null, 64, 1, 8, 2, s], expect: invalid_value}
  - {hipMemsetD2D32Async: [dev, 62, 1, 8, 2, s], expect: {hip: success, otherwise: invalid_value}}
  - sync: s
