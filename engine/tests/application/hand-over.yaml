# Recorded from `app` on simulated hip 7.2. It ended with exit code 0.
latches: [main_point1, thread1_point1, thread2_point1]
buffers: {download: {size: 64, memory: pageable}}
handles: {dev1: {kind: device_buffer}}
threads:
  thread1:
    steps:
      - hipMalloc: [dev1, 64]
      - wait: main_point1
      - hipMemsetAsync: [dev1, 5, 64, stream1]
      - hipStreamSynchronize: [stream1]
      - raise: thread1_point1
  thread2:
    steps:
      - wait: thread1_point1
      - hipMemcpy: [download, dev1, 64, hipMemcpyDeviceToHost]
      - check: {buffer: download, count: 64, equals: 5}  # as recorded
      - raise: thread2_point1
  thread3:
    steps:
      - hipEventCreateWithFlags: [event1, hipEventBlockingSync | hipEventDisableTiming]
      - hipEventDestroy: [event1]
steps:
  - hipStreamCreateWithFlags: [stream1, hipStreamNonBlocking]
  - raise: main_point1
  - wait: thread1_point1
  - wait: thread2_point1
  - hipFree: [dev1]
