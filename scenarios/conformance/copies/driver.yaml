name: driver-copies
description: The driver's copies move a range, rows or layers, and refuse an end that is null or too small.
tags: [conformance, memory, copies]

streams: [s]
buffers:
  dev: {size: 1KiB}
  other: {size: 1KiB}
  host: {size: 1KiB, memory: pinned}
  plain: {size: 1KiB, memory: pageable}

routines:
  clear:
    - hipMemset: [dev, 0, 1KiB]
    - sync_device
  # Two layers of three rows of 10 bytes lie at byte 2 of row 1 of layer 1.
  holds_the_block:
    - hipMemcpyDtoH: [host, dev, 1KiB]
    - check:
        buffer: host
        equals: >-
          if(element % 16 >= 2 and element % 16 < 12 and element / 16 % 8 >= 1 and element / 16 % 8 < 4
          and element >= 128 and element < 384,
          (element / 128 - 1) * 30 + (element / 16 % 8 - 1) * 10 + element % 16 - 1, 0)
    - use: clear
  holds_the_rows:
    - hipMemcpyDtoH: [host, dev, 1KiB]
    - check:
        buffer: host
        equals: if(element % 16 < 10 and element >= 16 and element < 64, (element / 16 - 1) * 10 + element % 16 + 1, 0)
    - use: clear

steps:
  - fill: {buffer: plain, value: (element + 1) % 251}
  - hipMemcpyHtoD: [dev, plain, 1KiB]
  - hipMemcpyDtoD: [other, dev + 1, 512]
  - hipMemcpyDtoH: [host, other, 512]
  - check: {buffer: host, count: 512, equals: (element + 2) % 251}
  - hipMemcpyHtoDAsync: [dev, host, 512, s]
  - hipMemcpyDtoDAsync: [other, dev + 1, 256, s]
  - hipMemcpyDtoHAsync: [host, other, 256, s]
  - sync: s
  - check: {buffer: host, count: 256, equals: (element + 3) % 251}

  - hipMemcpyHtoD: [null, null, 0]
  - {hipMemcpyHtoD: [null, host, 4], expect: invalid_value}
  - {hipMemcpyHtoDAsync: [dev, null, 4, s], expect: invalid_value}
  - {hipMemcpyDtoH: [host, null, 4], expect: invalid_value}
  - {hipMemcpyDtoHAsync: [null, dev, 4, s], expect: invalid_value}
  - {hipMemcpyDtoD: [dev, null, 4], expect: invalid_value}
  - {hipMemcpyDtoDAsync: [dev + 1020, other, 8, s], expect: invalid_value}
  - {hipMemcpyDtoD: [dev, plain, 4], expect: {hip: success, otherwise: invalid_value}}

  - use: clear
  - hipMemcpyParam2D:
      - &rows {srcMemoryType: hipMemoryTypeHost, srcHost: plain, srcPitch: 10, WidthInBytes: 10, Height: 3,
               dstMemoryType: hipMemoryTypeDevice, dstDevice: dev, dstPitch: 16, dstY: 1}
  - use: holds_the_rows
  - hipDrvMemcpy2DUnaligned: [*rows]
  - use: holds_the_rows
  - hipMemcpyParam2DAsync: [*rows, s]
  - use: holds_the_rows
  # A pitch of zero is the width.
  - hipMemcpyParam2D: [{<<: *rows, srcPitch: 0}]
  - use: holds_the_rows
  - hipMemcpyParam2D: [{<<: *rows, srcMemoryType: hipMemoryTypeUnified, srcDevice: plain}]
  - use: holds_the_rows

  - hipMemcpyParam2D: [{<<: *rows, Height: 0}]
  - {hipMemcpyParam2D: [null], expect: invalid_value, when: backend != "hip"}  # HIP crashes
  - {hipMemcpyParam2D: [{<<: *rows, dstPitch: 8}], expect: invalid_value}
  - {hipMemcpyParam2D: [{<<: *rows, dstXInBytes: 8}], expect: {hip: success, otherwise: invalid_value}}
  - {hipDrvMemcpy2DUnaligned: [{<<: *rows, dstDevice: null}], expect: invalid_value}
  - {hipMemcpyParam2DAsync: [{<<: *rows, dstPitch: 1MiB}, s], expect: invalid_value}

  - use: clear
  - hipDrvMemcpy3D:
      - &block {srcMemoryType: hipMemoryTypeHost, srcHost: plain, srcPitch: 10, srcHeight: 3,
                dstMemoryType: hipMemoryTypeDevice, dstDevice: dev, dstPitch: 16, dstHeight: 8,
                dstXInBytes: 2, dstY: 1, dstZ: 1, WidthInBytes: 10, Height: 3, Depth: 2}
  - use: holds_the_block
  - hipDrvMemcpy3DAsync: [*block, s]
  - use: holds_the_block
  - hipDrvMemcpy3D: [{<<: *block, srcHeight: 0}]
  - use: holds_the_block

  - hipDrvMemcpy3D: [{<<: *block, Depth: 0}]
  - {hipDrvMemcpy3D: [null], expect: invalid_value}
  - {hipDrvMemcpy3D: [{<<: *block, dstY: 6}], expect: {hip: success, otherwise: invalid_value}}
  - {hipDrvMemcpy3DAsync: [{<<: *block, dstZ: 7}, s], expect: invalid_value}
  - sync: s
