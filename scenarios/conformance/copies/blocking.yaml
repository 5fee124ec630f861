name: copies-blocking
description: Behind a held stream, the driver's copies, 3D copies, symbol copies and pitched memsets block as plain ones do.
tags: [conformance, memory, copies, blocking]
extends: ../shared.yaml
stall: 10s
params:
  is_hip: backend == "hip"

streams: [s]
buffers:
  dev: {size: 8KiB}
  pinned: {size: 8KiB, memory: pinned}
  plain: {size: 8KiB, memory: pageable}
kernels:
  k: {code: "__device__ int table[4]; __global__ void k() { table[0]++; }", via: registered}

# memory/transfer-blocking has every kind of memory, for the plain forms.
steps:
  - hipGetSymbolAddress: [table, k.table]  # loading the kernel would block

  - {use: hold, with: {stream: s, blocks: false}}
  - hipMemcpyDtoD: [dev + 4KiB, dev, 16]
  - hipMemcpyDtoDAsync: [dev + 4KiB, dev, 16, s]
  - hipMemcpyHtoDAsync: [dev, pinned, 16, s]
  - hipMemcpyDtoHAsync: [pinned, dev, 16, s]
  - hipMemcpyParam2DAsync:
      - &rows {srcMemoryType: hipMemoryTypeDevice, srcDevice: dev, srcPitch: 64, WidthInBytes: 16, Height: 4,
               dstMemoryType: hipMemoryTypeHost, dstHost: pinned, dstPitch: 64}
      - s
  - hipDrvMemcpy3DAsync: [&layers {<<: *rows, srcHeight: 8, dstHeight: 8, Depth: 2}, s]
  - hipMemcpy3DAsync:
      - &block {srcPtr: &on_host {ptr: pinned, pitch: 64, xsize: 64, ysize: 8}, extent: [16, 4, 2],
                dstPtr: &on_device {ptr: dev, pitch: 64, xsize: 64, ysize: 8}, kind: hipMemcpyHostToDevice}
      - s
  - hipMemcpyToSymbol: [k.table, dev, 16, 0, hipMemcpyDeviceToDevice]
  - hipMemcpyToSymbolAsync: [k.table, pinned, 16, 0, hipMemcpyHostToDevice, s]
  - hipMemcpyFromSymbolAsync: [pinned, k.table, 16, 0, hipMemcpyDeviceToHost, s]
  - hipMemset2D: [dev, 64, 1, 16, 4]
  - hipMemset3D: [*on_device, 1, [16, 4, 2]]
  - hipMemset3DAsync: [*on_device, 1, [16, 4, 2], s]
  - {use: let_go, with: {stream: s, blocks: false}}
  - sync_device

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyHtoD: [dev, plain, 16]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyDtoH: [pinned, dev, 16]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyDtoHAsync: [plain, dev, 16, s]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyParam2D: [*rows]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipDrvMemcpy2DUnaligned: [*rows]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyParam2DAsync: [{<<: *rows, dstHost: plain}, s]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipDrvMemcpy3D: [*layers]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpy3D: [*block]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyToSymbol: [k.table, pinned, 16, 0, hipMemcpyHostToDevice]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemcpyFromSymbolAsync: [plain, k.table, 16, 0, hipMemcpyDeviceToHost, s]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemset2D: [pinned, 64, 1, 16, 4]
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - hipMemset3D: [*on_host, 1, [16, 4, 2]]
  - use: has_blocked

  - when: not is_hip or runtime_version >= 700
    steps:
      - {use: hold, with: {stream: s, blocks: not is_hip}}
      - hipMemcpy3DPeer: [{srcPtr: *on_device, dstPtr: *on_host, extent: [16, 4, 2]}]
      - {use: let_go, with: {stream: s, blocks: not is_hip}}
      - sync_device
