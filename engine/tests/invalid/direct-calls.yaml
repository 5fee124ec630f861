streams: [s]
events: [e]
buffers: {dev: {size: 1KiB}}
kernels:
  loaded: {builtin: set}
  registered: {builtin: set, via: registered}
steps:
  - hipMalloc: {size: 4}
  - hipEventRecrod: [e, s]
  - hipLaunchTheRocket: []
  - hipEventRecord: [e]
  - hipEventRecord: [e, e]
  - cudaMemPrefetchAsync: [dev]
  - hipMemcpy: [dev, dev, 4, hipMemcpyDeviceToHots]
  - hipMemcpy: [dev, dev, 4, hipEventDefault]
  - hipMemset: [s, 0, 4]
  - hipMemsetD8: [dev, 256, 4]
  - hipGetDevice: 3
  - hipThreadExchangeStreamCaptureMode: unset
  - hipLaunchHostFunc: [s, {steps: [sync_device]}, dev]
  - hipLaunchKernel: [loaded, 1, 1, [dev, 1, 1], 0, s]
  - hipLaunchKernel: [registered, 1, 1, [dev, 1], 0, s]
  - hipMemPoolCreate: [pool, {locaton: {id: 0}}]
  - {hipDeviceSynchronize: , save: result}
  - {roctxRangePop: , expect: invalid_value}
