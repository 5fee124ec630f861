requires: backend == "hip"
params: {fenceless: hipEventDisableSystemFence}
streams: [a, b]
buffers: {dev: {size: 64}}
steps:
  - hipEventCreateWithFlags: [first, hipEventDisableSystemFence]
  - hipEventCreateWithFlags: [second, fenceless | hipEventDisableTiming]
  - hipMemsetAsync: [dev, 1, 64, a]
  - hipMemsetAsync: [dev, 2, 64, b]
  - hipDeviceSynchronize
