streams: [s]
buffers: {dev: {size: 1KiB}}
kernels: {set: {builtin: set}}
ipc_handles: [shared]
steps:
  - hipEventCreateWithFlags: [e, hipEventBlockingSync | cudaEventDisableTiming]
  - hipEventRecord: [e, legacy]
  - hipMemcpyAsync: [dev + 512, dev, 512, cudaMemcpyDeviceToDevice, s]
  - hipMemPoolCreate: [pool, {allocType: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}]
  - hipMemPoolSetAttribute: [pool, hipMemPoolAttrReleaseThreshold, 1MiB]
  - hipPointerGetAttributes: [attributes, dev]
  - assert: attributes.devicePointer == dev and e != null
  - hipModuleLaunchKernel: [set, 1, 1, 1, 256, 1, 1, 0, s, null, {packed: [dev, 7, 256]}]
  - hipLaunchHostFunc: [s, {steps: [print: done]}, null]
  - hipIpcGetMemHandle: [shared, dev]
  - {hipStreamQuery: s, expect: [success, not_ready]}
