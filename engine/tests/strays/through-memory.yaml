description: A launch follows the first pointers in its buffers. Damage beyond those shows at a later step.
matrix:
  case:
    - {name: followed, entry: 1, index: 250, is_given_later: false}
    - {name: guard_page, entry: 100, index: 256, is_given_later: false}
    - {name: found_by_a_launch, entry: 100, index: 250, is_given_later: true}
    - {name: found_by_the_free, entry: 100, index: 250, is_given_later: false}
buffers:
  data: {size: 1000}
  table: {size: 1KiB, memory: pinned}
kernels:
  poke: {source: kernels.hip}
  poke_through: {source: kernels.hip}
steps:
  - fill: {buffer: table, value: 0}
  - call: {function: memcpy, library: c, returns: void, args: [table + 8 * case.entry, {ref: data}, {u64: 8}]}
  - launch: {kernel: poke_through, args: [table, case.entry, case.index]}
  - {launch: {kernel: poke, args: [data, 0]}, when: case.is_given_later}
  - free: data
