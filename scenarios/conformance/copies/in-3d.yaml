name: copies-in-3d
description: Pitched memory has padded rows, and a copy or a memset in it touches only the rows and layers that it names.
tags: [conformance, memory, copies]

streams: [s]
buffers:
  plain: {size: 1KiB, memory: pageable}
  host: {size: 1KiB, memory: pinned}

routines:
  # Packs all four layers of six rows of 16 bytes into `host`.
  download:
    - sync_device
    - hipMemcpy3D:
        - {srcPtr: cube, dstPtr: {ptr: host, pitch: 16, xsize: 16, ysize: 6}, extent: [16, 6, 4], kind: hipMemcpyDeviceToHost}
  holds_the_block:
    - use: download
    - check:
        buffer: host
        count: 384
        equals: >-
          if(element % 16 >= 2 and element % 16 < 12 and element / 16 % 6 >= 1 and element / 16 % 6 < 4
          and element >= 96 and element < 288,
          (element / 96 - 1) * 30 + (element / 16 % 6 - 1) * 10 + element % 16 - 1, 0)
    - hipMemset3D: [cube, 0, [16, 6, 4]]
    - sync_device
  # The first `layers` have the value in the first 10 bytes of their first 3 rows.
  is_set:
    params: [value, layers]
    steps:
      - use: download
      - check: {buffer: host, count: 384, equals: "if(element % 16 < 10 and element % 96 < 48 and element < layers * 96, value, 0)"}

steps:
  - hipMallocPitch: [rows, pitch, 513, 3]
  - assert: pitch > 513 and pitch % 128 == 0 and len(rows) == 3 * pitch
  - hipMemset: [rows, 0, 3 * pitch]
  - hipFree: rows
  - hipMemAllocPitch: [rows, same_pitch, 513, 3, 4]
  - assert: same_pitch == pitch and rows != null
  - hipFree: rows
  - hipMallocPitch: [rows, pitch, 0, 3]
  - assert: rows == null and pitch == 0
  - {hipMallocPitch: [null, pitch, 3, 3], expect: invalid_value}
  - {hipMallocPitch: [rows, null, 3, 3], expect: invalid_value}
  - {hipMallocPitch: [rows, pitch, 1GiB, 1MiB], expect: out_of_memory}
  - {hipMemAllocPitch: [rows, pitch, 10, 3, 3], expect: invalid_value}
  - {hipMemAllocPitch: [rows, pitch, 0, 3, 4], expect: invalid_value}
  - hipMalloc3D: [flat, [10, 3, 0]]
  - assert: flat.ptr == null
  - {hipMalloc3D: [null, [1, 1, 1]], expect: invalid_value}

  - hipMalloc3D: [cube, [16, 6, 4]]
  - assert: cube.pitch > 16 and cube.xsize == 16 and cube.ysize == 6
  - hipMemset3D: [cube, 0, [16, 6, 4]]
  - fill: {buffer: plain, value: (element + 1) % 251}
  - hipMemcpy3D:
      - &block {srcPtr: {ptr: plain, pitch: 10, xsize: 10, ysize: 3}, dstPtr: cube, dstPos: [2, 1, 1], extent: [10, 3, 2],
                kind: hipMemcpyHostToDevice}
  - use: holds_the_block
  - hipMemcpy3D_spt: [*block]
  - use: holds_the_block
  - hipMemcpy3DAsync: [*block, s]
  - use: holds_the_block
  - hipMemcpy3DAsync_spt: [*block, default]
  - use: holds_the_block

  - hipMemcpy3D: [{<<: *block, extent: [10, 3, 0]}]
  - {hipMemcpy3D: [null], expect: invalid_value}
  - {hipMemcpy3D: [{<<: *block, srcPtr: {pitch: 10, ysize: 3}}], expect: invalid_value}
  - {hipMemcpy3D: [{<<: *block, srcPtr: {ptr: plain, pitch: 8, ysize: 3}}], expect: {hip: invalid_value, otherwise: invalid_pitch_value}}
  - {hipMemcpy3D: [{<<: *block, srcPtr: {ptr: plain, pitch: 10, ysize: 2}}], expect: {hip: invalid_value, otherwise: invalid_pitch_value}}
  - {hipMemcpy3D: [{<<: *block, dstPos: [0, 4, 0]}], expect: {hip: success, otherwise: invalid_value}}
  - {hipMemcpy3DAsync: [{<<: *block, dstPos: [0, 0, 3]}, s], expect: invalid_value}
  - {hipMemcpy3DAsync: [{<<: *block, kind: 9}, s], expect: invalid_memcpy_direction}
  - sync_device
  - hipMemset3D: [cube, 0, [16, 6, 4]]

  - hipMemset2D: [cube.ptr, cube.pitch, 1, 10, 3]
  - {use: is_set, with: {value: 1, layers: 1}}
  - hipMemset2D_spt: [cube.ptr, cube.pitch, 2, 10, 3]
  - {use: is_set, with: {value: 2, layers: 1}}
  - hipMemset2DAsync: [cube.ptr, cube.pitch, 3, 10, 3, s]
  - {use: is_set, with: {value: 3, layers: 1}}
  - hipMemset2DAsync_spt: [cube.ptr, cube.pitch, 4, 10, 3, default]
  - {use: is_set, with: {value: 4, layers: 1}}
  - hipMemset3D: [cube, 5, [10, 3, 2]]
  - {use: is_set, with: {value: 5, layers: 2}}
  - hipMemset3D_spt: [cube, 6, [10, 3, 2]]
  - {use: is_set, with: {value: 6, layers: 2}}
  - hipMemset3DAsync: [cube, 7, [10, 3, 3], s]
  - {use: is_set, with: {value: 7, layers: 3}}
  - hipMemset3DAsync_spt: [cube, 8, [10, 3, 3], default]
  - {use: is_set, with: {value: 8, layers: 3}}
  - hipMemset_spt: [cube.ptr, 1, 10]
  - hipMemsetAsync_spt: [cube.ptr + cube.pitch, 2, 10, default]
  - hipMemcpy2D_spt: [host, 10, cube.ptr, cube.pitch, 10, 2, hipMemcpyDeviceToHost]
  - hipMemcpy2DAsync_spt: [host + 20, 10, cube.ptr, cube.pitch, 10, 2, hipMemcpyDeviceToHost, default]
  - sync: per_thread
  - check: {buffer: host, count: 40, equals: element / 10 % 2 + 1}

  - hipMemset3D: [cube, 1, [10, 3, 0]]
  - {hipMemcpy2D: [cube.ptr, 8, host, 16, 16, 1, hipMemcpyHostToDevice], expect: {hip: invalid_pitch_value, otherwise: invalid_value}}
  - {hipMemset2D: [cube.ptr, 8, 1, 16, 2], expect: invalid_value}
  - {hipMemset2DAsync: [null, 64, 1, 16, 2, s], expect: invalid_value}
  - {hipMemset3D: [cube, 1, [10, 7, 2]], expect: invalid_value}
  - {hipMemset3DAsync: [{pitch: 64, xsize: 64, ysize: 4}, 1, [16, 4, 2], s], expect: invalid_value}
  - hipFree: cube.ptr
