matrix:
  leak: [device, descriptor, thread]

steps:
  - leak_check: {times: 10, warmup: 2, device_memory: 1KiB, fds: 0, threads: 0.5}
    steps:
      - {alloc: {size: 4KiB}, when: leak == "device"}
      - {call: {function: dup, library: c, args: [{i32: 1}], returns: errno}, when: leak == "descriptor"}
      - {create_stream: s, when: leak == "thread"}

# Not on Windows: it calls glibc.
