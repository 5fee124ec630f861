description: Arrays of every element size keep their bytes, and so do the layers of a 1-D array.
buffers:
  bytes: {size: 2KiB, memory: pageable}
  seen: {size: 2KiB, memory: pinned}

routines:
  # Bytes 32 to 95 of four rows go to bytes 16 to 79 of another array's, and come back with a gap of 16.
  round_trip:
    params: [bits, channels, kind]
    steps:
      - let: {more: "if(channels == 4, bits, 0)", width: 128 * 8 / bits / channels}
      - {hipCreateChannelDesc: [bits, "if(channels > 1, bits, 0)", more, more, kind], save: format}
      - hipMallocArray: [a, format, width, 4, 0]
      - hipMallocArray: [b, format, width, 4, 0]
      - hipMemcpy2DToArray: [a, 0, 0, bytes + 16, 256, 128, 4, hipMemcpyHostToDevice]
      - hipMemcpy2DArrayToArray: [b, 16, 0, a, 32, 0, 64, 4, hipMemcpyDeviceToDevice]
      - fill: {buffer: seen, value: 0}
      - hipMemcpy2DFromArray: [seen + 16, 80, b, 16, 0, 64, 4, hipMemcpyDeviceToHost]
      - check: {buffer: seen + 16, count: 320, equals: "if(element % 80 < 64, (48 + element / 80 * 256 + element % 80) % 251, 0)"}
      - hipFreeArray: a
      - hipFreeArray: b

  layers:
    - hipMalloc3DArray: [a, {x: 8, f: hipChannelFormatKindUnsigned}, {width: 50, depth: 4}, hipArrayLayered]
    - hipMalloc3DArray: [b, {x: 8, f: hipChannelFormatKindUnsigned}, {width: 50, depth: 4}, hipArrayLayered]
    - hipMemcpy3D: [{srcPtr: {ptr: bytes, pitch: 50, ysize: 1}, dstArray: a, extent: {width: 50, height: 1, depth: 4}, kind: hipMemcpyDefault}]
    - hipMemcpy3D: [{srcArray: a, dstArray: b, extent: {width: 50, height: 1, depth: 4}, kind: hipMemcpyDefault}]
    - fill: {buffer: seen, value: 0}
    - hipMemcpy3D: [{srcArray: b, dstPtr: {ptr: seen, pitch: 50, ysize: 1}, extent: {width: 50, height: 1, depth: 4}, kind: hipMemcpyDefault}]
    - check: {buffer: seen, count: 200, equals: element}

steps:
  - fill: {buffer: bytes, value: element % 251}
  - {use: round_trip, with: {bits: 8, channels: 1, kind: hipChannelFormatKindUnsigned}}
  - {use: round_trip, with: {bits: 8, channels: 2, kind: hipChannelFormatKindSigned}}
  - {use: round_trip, with: {bits: 16, channels: 2, kind: hipChannelFormatKindFloat}}
  - {use: round_trip, with: {bits: 16, channels: 4, kind: hipChannelFormatKindUnsigned}}
  - {use: round_trip, with: {bits: 32, channels: 4, kind: hipChannelFormatKindFloat}}

  # HIP counts such layers in y for the first GPU, and in z for the second.
  - use: layers
  - hipSetDevice: 1
  - use: layers
