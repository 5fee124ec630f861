description: A buffer is named as the step that made it names it.
matrix:
  way: [pool, pool_freed, pitched, in_a_struct, element, in_a_loop, reset, long_ago, forgotten]
streams: [s]
buffers: {many: {size: 1000, count: 5}}
kernels: {poke: {source: kernels.hip, via: registered}}
steps:
  - when: way == "pool" or way == "pool_freed"
    repeat: 1
    steps:
      - alloc: {name: pooled, size: 1000, stream: s}
      - {free: {buffer: pooled, stream: s}, when: way == "pool_freed"}
      - launch: {kernel: poke, stream: s, args: [pooled, 'if(way == "pool", 250, 0)']}
      - {free: {buffer: pooled, stream: s}, when: way == "pool"}
  - hipMallocPitch: [rows, pitch, 100, 3]
  - {launch: {kernel: poke, args: [rows, 3 * pitch / 4]}, when: way == "pitched"}
  - hipMalloc3D: [cube, [16, 2, 2]]
  - {launch: {kernel: poke, args: [cube.ptr, cube.pitch]}, when: way == "in_a_struct"}
  - {launch: {kernel: poke, args: [many(3), 250]}, when: way == "element"}
  - when: way == "in_a_loop"
    repeat: {times: 300, index: index}
    steps: [launch: {kernel: poke, args: [many(0), index]}]
  - when: way == "reset"
    repeat: 1
    steps:
      - reset_device
      - launch: {kernel: poke, args: [rows, 0]}
  - when: way == "long_ago" or way == "forgotten"
    repeat: 1
    steps:
      - free: rows
      - repeat: if(way == "long_ago", 1000, 1200)
        steps: [alloc: {name: brief, size: 16}, free: brief]
      - launch: {kernel: poke, args: [rows, 0]}
  - sync_device
