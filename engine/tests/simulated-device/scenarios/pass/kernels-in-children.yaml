description: A spawned process, and a child that was forked before HIP started, each run the scenario's kernels.
counters: [computed]
routines:
  compute:
    steps:
      - alloc: {name: out, size: 4, memory: pinned}
      - load_module: {name: m, code: "__global__ void give(int* out) { *out = 9; }"}
      - get_function: {name: give, module: m}
      - launch: {kernel: give, args: [out]}
      - sync_device
      - check: {buffer: out, type: i32, equals: 9}
      - increment: computed

steps:
  - fork: forked
  - use: compute
  - when: process == "main"
    steps:
      - spawn: {name: spawned, routine: compute}
      - join: spawned
      - join: forked
assert: computed == 3
