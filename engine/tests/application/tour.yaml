# Recorded from `env` on simulated hip 7.2. It ended with exit code 7.
# Warning: hipDestroyExternalSemaphore is left out (1 call), since the runner does not know that function.
buffers:
  upload: {size: 256, memory: pageable}
  download: {size: 16, memory: pageable}
kernels: {scale: {binary: tour.files/code1.bin, entry: _ZN7filters5scaleE4Spanf, via: registered}}
steps:
  - hipStreamCreateWithFlags: [stream1, hipStreamNonBlocking]
  - hipEventCreateWithFlags: [event1, hipEventBlockingSync | hipEventDisableTiming]
  - hipMalloc: [dev1, 1KiB]
  - hipHostMalloc: [pinned1, 1KiB, hipHostMallocDefault]
  - fill: {buffer: upload, file: tour.files/data1.bin}
  - hipMemcpy: [dev1, upload, 256, hipMemcpyHostToDevice]
  - fill: {buffer: upload, file: tour.files/data1.bin}
  - hipMemcpy: [dev1 + 256, upload, 256, hipMemcpyDefault]
  - hipStreamSynchronize: [default]
  - fill: {buffer: pinned1, count: 16, value: 7}
  - hipMemcpyAsync: [dev1 + 512, pinned1, 16, hipMemcpyHostToDevice, stream1]
  - callback: {stream: stream1}
    steps:
      - sleep: 200ms
  - hipMemcpyAsync: [pinned1 + 512, dev1 + 256, 256, hipMemcpyDeviceToHost, stream1]
  - hipEventRecord: [event1, stream1]
  - repeat: {until: polled == success}
    steps:
      - {hipEventQuery: [event1], expect: [success, not_ready], save_status: polled}
  - check: {buffer: pinned1 + 512, file: tour.files/data1.bin}  # as recorded
  - hipMemcpy: [download, dev1 + 512, 16, hipMemcpyDeviceToHost]
  - check: {buffer: download, count: 16, equals: 7}  # as recorded
  - hipMemcpy: [download, dev1 + 768, 16, hipMemcpyDeviceToHost]
  - hipMemsetAsync: [pinned1 + 800, 3, 8, stream1]
  - hipMemcpyAsync: [dev1, pinned1 + 800, 8, hipMemcpyHostToDevice, stream1]
  - hipStreamSynchronize: [stream1]
  - hipFree: [dev1]
  - hipMalloc: [dev1, 1KiB]
  - fill: {buffer: upload, count: 16, value: 0}
  - hipMemcpyToSymbol: [scale.table, upload, 16, 0, hipMemcpyHostToDevice]
  - hipLaunchKernel: [scale, [2, 3], 64, [{raw: [{hex: 03000000}, {padding: 4}, dev1 + 64, {padding: 32}]}, {f32: 1.5}], 0, default]
  - hipModuleLoadData: [module2, {binary: tour.files/code2.bin}]
  - hipModuleGetFunction: [clear_2, module2, clear]
  - hipModuleLaunchKernel: [clear_2, 1, 1, 1, 32, 1, 1, 0, default, [dev1 + 64, {i32: 3}], null]
  - hipGraphCreate: [graph1, 0]
  - hipGraphAddMemsetNode: [node1, graph1, null, 0, {dst: dev1, value: 9, elementSize: 4, width: 16, height: 1}]
  - hipGraphAddKernelNode: [node2, graph1, [node1], 1, {func: scale, gridDim: 1, blockDim: 8, kernelParams: [{raw: [{hex: 03000000}, {padding: 4}, dev1 + 64, {padding: 32}]}, {f32: 1.5}]}]
  - hipGraphInstantiateWithFlags: [exec1, graph1, 0]
  - hipGraphLaunch: [exec1, default]
  - hipMemcpy: [download, dev1, 4, hipMemcpyDeviceToHost]
  - {check: {buffer: download, type: i32, count: 1, equals: 9}, when: runs_binary_kernels}  # as recorded
  - hipModuleUnload: [module2]
  - repeat: 50
    steps:
      - hipEventCreateWithFlags: [event2, hipEventBlockingSync | hipEventDisableTiming]
      - hipEventDestroy: [event2]
  - {hipSetDevice: [99], expect: invalid_device}  # as recorded
  - hipDeviceSynchronize
