description: Barriers order a block's threads, with static and dynamic shared memory, on two streams at once.
params: {blocks: 6, threads: 128}
streams: [first, second]
buffers:
  whole: {size: blocks * 4, memory: managed}
  real: {size: blocks * 8, memory: managed}
  cells: {size: 2 * 24 * 4, memory: managed}
  tally: {size: 12, memory: managed}
kernels:
  sum_int: {source: included/cpu-barriers.hip, entry: "reduce::sum<int>"}
  sum_double: {source: included/cpu-barriers.hip, entry: "reduce::sum<double>", via: registered}
  reverse: {source: included/cpu-barriers.hip, via: file}
  vote: {source: included/cpu-barriers.hip}
steps:
  - repeat: 5
    steps:
      - launch: {kernel: sum_int, grid: blocks, block: threads, shared: threads * 4, stream: first, args: [whole]}
      - launch: {kernel: sum_int, grid: blocks, block: threads, shared: threads * 4, stream: second, args: [cells]}
  - launch: {kernel: sum_double, grid: blocks, block: 1024, shared: 8KiB, args: [real]}
  - sync_device
  - check: {buffer: whole, type: i32, equals: element * threads + threads * (threads - 1) / 2}
  - check: {buffer: cells, type: i32, count: blocks, equals: element * threads + threads * (threads - 1) / 2}
  - check: {buffer: real, type: f64, equals: element * 1024 + 1024 * 1023 / 2}

  - launch: {kernel: reverse, grid: [1, 2], block: [4, 3, 2], args: [cells]}
  - launch: {kernel: vote, block: 100, args: [tally]}
  - sync_device
  - check: {buffer: cells, type: i32, equals: element / 24 * 100 + 23 - element % 24}
  - check: {buffer: tally, type: i32, equals: "if(element == 0, 34, element - 1)"}
