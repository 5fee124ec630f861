description: A steady loop allocates nothing. The empty runtime gives the thread's allocations as its free memory.
latches: [stop]
counters: [passes]
barriers: [together]
kernels:
  kernel: {binary: steady-loop.yaml}

threads:
  lane:
    count: 2
    streams: [s]
    events: {pair: {count: 2}}
    buffers:
      dev: {size: 4KiB}
      host: {size: 4KiB, memory: pageable}
    steps:
      - {mem_info: free, save: at_first}
      - assert: at_first > 0  # so they are being counted
      - repeat: {times: 3, index: round}  # the first lets reused texts grow
        steps:
          - {mem_info: free, save: before}
          - repeat: {times: 1000, for: 1min, until: stop, index: n}
            steps:
              - range: "pass ${n}"
                steps:
                  - launch: {kernel: kernel, grid: n + 1, stream: s, args: [dev, {i32: n}]}
                  - launch: {kernel: kernel, stream: s, args: [[dev + n, {f16: n}, {hex: 2a}], dev]}
                  - memcpy: {to: dev + n, from: host, size: 4, stream: s}
              - record: {event: pair(n % 2), stream: s}
              - {query: pair(0), save: ready, measure: call, within: 1min}
              - {elapsed: {from: pair(0), to: pair(1)}, save: between}
              - {sync: s, when: ready and n & 7 == 0}
              - fill: {buffer: host, type: f32, value: element + n, count: 8}
              - check: {buffer: host, type: f32, equals: element + n, count: 8}
              - {hash: {buffer: host, size: 8}, save: digest}
              - let: {twice: 2 * n}
              - assert: twice >= n
              - increment: passes
              - barrier: together
          - {mem_info: free, save: after}
          - assert: round == 0 or after == before

assert: passes == 6000
