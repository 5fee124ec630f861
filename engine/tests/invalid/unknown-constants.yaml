buffers: {dev: {size: 1KiB}}
steps:
  - {sync_device: , expect: CUDA_ERROR_NOT_REDY}
  - {sync_device: , expect: 0x100000000}
  - assert: hipErrorInvalidValu == 1
  - sync: hipStreamOfMine
  - hipMemcpy: [dev, dev, 4, sideways]
  - hipMemcpy: [dev, dev, 4, device_to_host]
  - hipMemcpy: [dev, dev, 4, hipSuccess]
  - {create_event: {name: e, flags: [cudaDevAttrMaxTexture1DWidth]}}
