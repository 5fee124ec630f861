description: Each device has its own memory, default stream and copy of a kernel's globals.
requires: backend == "cpu" and devices >= 2  # a real device's free memory also moves by itself
gates: [gate]
events: [on_first]
streams: [first]
buffers:
  seen: {size: 4, memory: managed}
kernels:
  count:
    via: registered
    code: |
      __device__ int launches;
      __global__ void count(int* seen) { *seen = ++launches; }
steps:
  - {mem_info: free, save: before}
  - alloc: {name: block, size: 1MiB}
  - {mem_info: free, save: after}
  - assert: after == before - 1MiB
  - launch: {kernel: count, args: [seen]}
  - sync_device
  - hold: {gate: gate, stream: default}

  - {set_device: 99, expect: invalid_device}
  - set_device: 1
  - {mem_info: free, save: elsewhere}
  - assert: elsewhere == before
  - query: default
  - {record: {event: on_first, stream: default}, expect: invalid_handle}
  - {launch: {kernel: count, stream: first, args: [seen]}, expect: invalid_handle}
  - fill: {buffer: seen, value: 0}
  - launch: {kernel: count, args: [seen]}
  - sync_device
  - check: {buffer: seen, type: i32, equals: 1}

  - set_device: 0
  - {query: default, expect: not_ready}
  - release: gate
  - free: block
  - {mem_info: free, save: at_last}
  - assert: at_last == before
