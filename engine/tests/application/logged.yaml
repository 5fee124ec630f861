# Imported from the log app.log.
# Warning: a log has no code and no data, so each kernel is an empty one and no buffer is filled or checked.
# Warning: the log does not show 1 new handle, so each is taken to be the next that is used.
# Warning: hipGraphAddKernelNode is left out (1 call), since what its `pDependencies` points at is not known.
# Warning: hipGraphAddMemsetNode is left out (1 call), since what its `pMemsetParams` points at is not known.
# Warning: hipMemcpyToSymbol is left out (1 call), since the code of its kernel or variable is not known.
buffers:
  upload: {size: 256, memory: pageable}
  download: {size: 16, memory: pageable}
kernels:
  scale: {builtin: empty, via: registered}
  clear: {builtin: empty, via: registered}
steps:
  - hipStreamCreateWithFlags: [stream1, hipStreamNonBlocking]
  - hipEventCreateWithFlags: [event1, hipEventBlockingSync | hipEventDisableTiming]
  - hipMalloc: [dev1, 1KiB]
  - hipHostMalloc: [pinned1, 1KiB, hipHostMallocDefault]
  - hipMemcpy: [dev1, upload, 256, hipMemcpyHostToDevice]
  - hipMemcpy: [dev1 + 256, upload, 256, hipMemcpyDefault]
  - hipStreamSynchronize: [default]
  - hipMemcpyAsync: [dev1 + 512, pinned1, 16, hipMemcpyHostToDevice, stream1]
  - {callback: {stream: stream1}, steps: []}
  - hipMemcpyAsync: [pinned1 + 512, dev1 + 256, 256, hipMemcpyDeviceToHost, stream1]
  - hipEventRecord: [event1, stream1]
  - repeat: {until: polled == success}
    steps:
      - {hipEventQuery: [event1], expect: [success, not_ready], save_status: polled}
  - hipMemcpy: [download, dev1 + 512, 16, hipMemcpyDeviceToHost]
  - hipMemcpy: [download, dev1 + 768, 16, hipMemcpyDeviceToHost]
  - hipMemsetAsync: [pinned1 + 800, 3, 8, stream1]
  - hipMemcpyAsync: [dev1, pinned1 + 800, 8, hipMemcpyHostToDevice, stream1]
  - hipStreamSynchronize: [stream1]
  - hipFree: [dev1]
  - hipMalloc: [dev1, 1KiB]
  - hipLaunchKernel: [scale, [2, 3], 64, [], 0, default]
  - hipModuleLaunchKernel: [clear, 1, 1, 1, 32, 1, 1, 0, default, [], null]
  - hipGraphCreate: [graph1, 0]
  - hipGraphInstantiateWithFlags: [exec1, graph1, 0]
  - hipGraphLaunch: [exec1, default]
  - hipMemcpy: [download, dev1, 4, hipMemcpyDeviceToHost]
  - repeat: 50
    steps:
      - hipEventCreateWithFlags: [event2, hipEventBlockingSync | hipEventDisableTiming]
      - hipEventDestroy: [event2]
  - {hipSetDevice: [99], expect: invalid_device}  # as recorded
  - {hipGetProcAddress: [hipDeviceSynchronize, getprocaddress_pfn, 702, hipEnableDefault, null], expect: invalid_value}  # as recorded
