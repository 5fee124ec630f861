description: A kernel that spins without a pause holds only its own queue, and keeps its shared memory meanwhile.
timeout: 30s
streams: [held, free]
buffers:
  flags: {size: 8, memory: pinned}
  out: {size: 8, memory: pinned}
kernels:
  meet:
    code: |
      __global__ void meet(volatile int* flags, int* out, int own) {
        __shared__ volatile int kept;
        kept = 100 + own;
        flags[own] = 1;
        while (flags[1 - own] == 0) {}
        out[own] = kept;
      }

steps:
  - fill: {buffer: flags, value: 0}
  - sync_device
  # The threads that run kernels stand for the GPU, and are not counted.
  - new_threads: started
    steps:
      - launch: {kernel: meet, stream: held, args: [flags, out, 0]}
      - launch: {kernel: meet, stream: free, args: [flags, out, 1]}
      - sync_device
  - assert: len(started) == 0
  - check: {buffer: out, type: i32, equals: 100 + element}
