# The steps of scenarios/reference/killed-worker-thread.yaml, among others that have nothing to do with its hang.
# The busy threads end first, since their frees would wait for the stopped worker.
version: 1
description: The process still exits after a stream's worker thread dies with work queued.
tags: [faults, exit]
env: {AMD_DIRECT_DISPATCH: 0}  # HIP on Linux gives streams a worker only with this
timeout: 5s
kernels:
  # Registered as a compiler would: the hang lives in the exit handler that this installs.
  noop: {builtin: empty, via: registered}

counters: [chores]
threads:
  killer:
    start: manual
    detach: true
    steps:
      - sleep: 1s
      - kill: worker
  busy0:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
  busy1:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
  busy2:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
  busy3:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
  busy4:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
  busy5:
    start: manual
    streams: [own]
    events: [mark]
    buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}
    steps:
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
      - memset: {buffer: dev, value: 1, stream: own}
      - memcpy: {to: host, from: dev, stream: own}
      - record: {event: mark, stream: own}
      - launch: {kernel: noop, stream: own}
      - sync: mark
      - increment: chores
steps:
  - start: busy0
  - start: busy1
  - start: busy2
  - start: busy3
  - start: busy4
  - start: busy5
  - join: busy0
  - join: busy1
  - join: busy2
  - join: busy3
  - join: busy4
  - join: busy5
  - get_device
  - increment: chores
  - device_count
  - set_device: 0
  - get_device
  - increment: chores
  - device_count
  - create_stream: s
    new_threads: worker
  - get_device
  - increment: chores
  - device_count
  - skip: this runtime gives streams no worker thread
    when: len(worker) == 0
  - get_device
  - increment: chores
  - device_count
  - assert: len(worker) == 1
  - get_device
  - increment: chores
  - device_count
  - launch: {kernel: noop, stream: s}
  - get_device
  - increment: chores
  - device_count
  - last_error
  - get_device
  - increment: chores
  - device_count
  - sync: s
  - get_device
  - increment: chores
  - device_count
  - create_event: {name: e, flags: [disable_timing]}
  - get_device
  - increment: chores
  - device_count
  - sleep: 100ms  # let the worker go idle, so that it is not stopped holding a lock
  - get_device
  - increment: chores
  - device_count
  - suspend: worker
  - get_device
  - increment: chores
  - device_count
  - record: {event: e, stream: s}
  - get_device
  - increment: chores
  - device_count
  - start: killer
