name: arrays-copies
description: Every copy to, from and between arrays moves the elements that it names, and is refused past an array's edge.
tags: [conformance, arrays]

streams: [s]
buffers:
  numbers: {size: 1KiB, memory: pinned}
  seen: {size: 1KiB, memory: pinned}
  plain: {size: 1KiB, memory: pageable}
  dev: {size: 1KiB}

routines:
  # `seen` starts with rows of `width` numbers. They count up from `first`, and each row starts `step` after the last.
  saw_rows:
    params: [first, width, rows, step]
    steps:
      - sync_device
      - check: {buffer: seen, type: i32, count: width * rows, equals: first + element / width * step + element % width}
      - check: {buffer: seen + 4 * width * rows, equals: 255}
      - fill: {buffer: seen, value: 255}

  in_one_dimension:
    - hipArrayCreate: [a, {Width: 64, Format: HIP_AD_FORMAT_SIGNED_INT32, NumChannels: 1}]
    - hipArrayCreate: [b, {Width: 64, Format: HIP_AD_FORMAT_SIGNED_INT32, NumChannels: 1}]
    - hipMemcpyHtoA: [a, 0, numbers, 256]
    - hipMemcpyAtoA: [b, 16, a, 32, 64]
    - hipMemcpyAtoH: [seen, b, 16, 64]
    - {use: saw_rows, with: {first: 8, width: 16, rows: 1, step: 0}}
    - hipMemcpyAtoD: [dev, a, 16, 64]
    - hipMemcpyDtoA: [b, 160, dev + 16, 32]
    - sync_device
    - hipMemcpyHtoAAsync: [b, 128, numbers, 32, s]
    - hipMemcpyAtoHAsync: [seen, b, 128, 64, s]
    - {use: saw_rows, with: {first: 0, width: 16, rows: 1, step: 0}}

    - {hipMemcpyHtoA: [a, 16, numbers, 256], expect: invalid_value}
    - {hipMemcpyAtoH: [seen, a, 16, 256], expect: invalid_value}
    - {hipMemcpyAtoA: [b, 16, a, 0, 256], expect: invalid_value}
    - {hipMemcpyAtoD: [dev, a, 16, 256], expect: invalid_value}
    - {hipMemcpyDtoA: [a, 16, dev, 256], expect: invalid_value}
    - {hipMemcpyHtoAAsync: [a, 16, numbers, 256, s], expect: invalid_value}
    - {hipMemcpyAtoHAsync: [seen, a, 16, 256, s], expect: invalid_value}
    - hipArrayDestroy: a
    - hipArrayDestroy: b

  # The arrays have 8 rows of 16 numbers. These functions count a row's offset and width in bytes.
  in_two_dimensions:
    - hipMallocArray: [a, {x: 32, f: hipChannelFormatKindSigned}, 16, 8, 0]
    - hipMallocArray: [b, {x: 32, f: hipChannelFormatKindSigned}, 16, 8, 0]
    - hipMemcpyToArray: [a, 0, 0, plain, 512, hipMemcpyHostToDevice]
    - hipMemcpy2DArrayToArray: [b, 8, 1, a, 12, 2, 20, 3, hipMemcpyDeviceToDevice]
    - hipMemcpy2DFromArray: [seen, 20, b, 8, 1, 20, 3, hipMemcpyDeviceToHost]
    - {use: saw_rows, with: {first: 2 * 16 + 3, width: 5, rows: 3, step: 16}}
    - hipMemcpy2DToArray: [b, 4, 2, plain, 128, 24, 4, hipMemcpyHostToDevice]
    - sync_device
    - hipMemcpy2DFromArrayAsync: [dev, 256, b, 4, 2, 24, 4, hipMemcpyDeviceToDevice, s]
    - hipMemcpy2DToArrayAsync: [a, 0, 0, dev, 256, 24, 4, hipMemcpyDeviceToDevice, s]
    - hipMemcpy2DFromArrayAsync: [seen, 24, a, 0, 0, 24, 4, hipMemcpyDeviceToHost, s]
    - {use: saw_rows, with: {first: 0, width: 6, rows: 4, step: 32}}
    - hipMemcpyParam2D:
        - {srcMemoryType: hipMemoryTypeArray, srcArray: a, srcXInBytes: 8, srcY: 5, WidthInBytes: 16, Height: 2,
           dstMemoryType: hipMemoryTypeHost, dstHost: seen, dstPitch: 16}
    - {use: saw_rows, with: {first: 5 * 16 + 2, width: 4, rows: 2, step: 16}}

    - {hipMemcpyToArray: [a, 0, 0, plain, 1KiB, hipMemcpyHostToDevice], expect: invalid_value}
    - {hipMemcpyFromArray: [seen, a, 0, 0, 1KiB, hipMemcpyDeviceToHost], expect: invalid_value}
    - {hipMemcpy2DToArray: [a, 4, 0, plain, 64, 64, 8, hipMemcpyHostToDevice], expect: invalid_value}
    - {hipMemcpy2DToArray: [a, 0, 0, plain, 32, 64, 8, hipMemcpyHostToDevice], expect: invalid_pitch_value}
    - {hipMemcpy2DFromArray: [seen, 64, a, 0, 1, 64, 8, hipMemcpyDeviceToHost], expect: invalid_value}
    - {hipMemcpy2DArrayToArray: [b, 0, 1, a, 0, 0, 64, 8, hipMemcpyDeviceToDevice], expect: invalid_value}
    - {hipMemcpy2DToArrayAsync: [null, 0, 0, dev, 64, 64, 8, hipMemcpyDeviceToDevice, s], expect: invalid_handle}
    - {hipMemcpy2DFromArrayAsync: [seen, 64, a, 0, 0, 64, 8, 9, s], expect: invalid_memcpy_direction}
    - hipFreeArray: a
    - hipFreeArray: b

  in_the_threads_own_stream:
    - hipMallocArray: [a, {x: 32, f: hipChannelFormatKindSigned}, 16, 8, 0]
    - hipMemcpy2DToArray_spt: [a, 0, 0, plain, 64, 64, 4, hipMemcpyHostToDevice]
    - hipMemcpy2DToArrayAsync_spt: [a, 0, 4, numbers + 256, 64, 64, 4, hipMemcpyHostToDevice, default]
    - hipMemcpy2DFromArrayAsync_spt: [seen, 64, a, 0, 0, 64, 8, hipMemcpyDeviceToHost, default]
    - {use: saw_rows, with: {first: 0, width: 16, rows: 8, step: 16}}
    - hipMemcpy2DFromArray_spt: [seen, 20, a, 8, 1, 20, 3, hipMemcpyDeviceToHost]
    - {use: saw_rows, with: {first: 16 + 2, width: 5, rows: 3, step: 16}}
    - {hipMemcpyFromArray_spt: [seen, a, 0, 0, 1KiB, hipMemcpyDeviceToHost], expect: invalid_value}
    - hipFreeArray: a

  # The arrays have 4 slices of 6 rows of 8 numbers. hipMemcpy3D counts them in elements, and the driver's form in bytes.
  in_three_dimensions:
    params: [flags]
    steps:
      - hipMalloc3DArray: [a, {x: 32, f: hipChannelFormatKindSigned}, {width: 8, height: 6, depth: 4}, flags]
      - hipMalloc3DArray: [b, {x: 32, f: hipChannelFormatKindSigned}, {width: 8, height: 6, depth: 4}, flags]
      - hipMemcpy3D:
          - {srcPtr: {ptr: plain, pitch: 32, xsize: 8, ysize: 6}, dstArray: a,
             extent: {width: 8, height: 6, depth: 4}, kind: hipMemcpyHostToDevice}
      - sync_device
      - hipMemcpy3DAsync:
          - {srcArray: a, srcPos: {x: 2, y: 3, z: 1}, dstArray: b, dstPos: {x: 1, y: 2},
             extent: {width: 5, height: 1, depth: 3}, kind: hipMemcpyDeviceToDevice}
          - s
      - hipDrvMemcpy3DAsync:
          - {srcMemoryType: hipMemoryTypeArray, srcArray: b, srcXInBytes: 4, srcY: 2, WidthInBytes: 20, Height: 1, Depth: 3,
             dstMemoryType: hipMemoryTypeHost, dstHost: seen, dstPitch: 20, dstHeight: 1}
          - s
      - {use: saw_rows, with: {first: 48 + 3 * 8 + 2, width: 5, rows: 3, step: 48}}

      - hipMemcpy3D:
          - {srcArray: a, srcPos: {z: 1}, dstArray: b, extent: {width: 8, height: 6, depth: 4}, kind: hipMemcpyDeviceToDevice}
        expect: invalid_value
      - hipFreeArray: a
      - hipFreeArray: b

steps:
  - fill: {buffer: numbers, type: i32, value: element}
  - fill: {buffer: plain, type: i32, value: element}
  - fill: {buffer: seen, value: 255}
  - use: in_one_dimension
  - use: in_two_dimensions
  - use: in_the_threads_own_stream
  - {use: in_three_dimensions, with: {flags: hipArrayDefault}}
  - {use: in_three_dimensions, with: {flags: hipArrayLayered}}
