# Not on Windows: cpu has no virtual memory there.
streams: [a, b]
setup:
  - hipMemAddressReserve: [range, 4MiB, 0, null, 0]
  - hipMemCreate: [piece, 2MiB, {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice}}, 0]
  - hipMemMap: [range, 2MiB, 0, piece, 0]
  - hipMemMap: [range + 2MiB, 2MiB, 0, piece, 0]
  - hipMemSetAccess: [range, 4MiB, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
threads:
  asker: {steps: [{hipMemGetAllocationPropertiesFromHandle: [properties, piece], expect: any}]}
steps:
  # Both mappings show the same bytes.
  - hipMemsetAsync: [range + 64, 1, 64, a]
  - hipMemsetAsync: [range + 2MiB, 2, 96, b]
  - sync: a

  # Unmapping waits for no stream on CUDA.
  - hipMemUnmap: [range + 2MiB, 2MiB]
  - sync: b

  # The memory that a struct holds is known by the struct's name.
  - hipMalloc3D: [cube, [16, 2, 2]]
  - hipMemset3DAsync: [cube, 1, [16, 2, 2], a]
  - hipMemsetAsync: [cube.ptr + 3 * cube.pitch, 2, 1, b]
  - sync_device

  # The first release leaves a reference.
  - hipMemRetainAllocationHandle: [again, range]
  - hipMemRelease: again
  - hipMemRelease: piece
