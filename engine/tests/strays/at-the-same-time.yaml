description: Launches that overlap, in two streams or as the blocks of a cooperative launch.
matrix:
  what: [started_later, same_buffer, freed_under_it, cooperative]
streams: [a, b]
buffers:
  data: {size: 1000}
  other: {size: 1000}
  flags: {size: 16, memory: pinned}
kernels:
  poke: {source: kernels.hip}
  poke_and_stay: {source: kernels.hip}
  stay_and_poke: {source: kernels.hip}
  poke_from_later_blocks: {source: kernels.hip, via: registered}
routines:
  await_start:
    params: [flag]
    steps:
      - let: {seen: 0}
      - repeat: {until: seen == 1}
        steps: [{read: {buffer: flag, type: i32}, save: seen}]
steps:
  - fill: {buffer: flags, value: 0}
  # An innocent launch that starts after the damage and ends first is not blamed.
  - when: what == "started_later"
    repeat: 1
    steps:
      - launch: {kernel: poke_and_stay, stream: a, args: [data, 250, flags]}
      - {use: await_start, with: {flag: flags}}
      - launch: {kernel: poke, stream: b, args: [other, 0]}
      - launch: {kernel: poke, stream: b, args: [data, 0]}
      - sync: b
  # One that was running all along cannot be told from the guilty one.
  - when: what == "same_buffer"
    repeat: 1
    steps:
      - launch: {kernel: stay_and_poke, stream: a, args: [data, 0, flags]}
      - {use: await_start, with: {flag: flags}}
      - launch: {kernel: poke, stream: b, args: [data, 250]}
      - sync: b
  - when: what == "freed_under_it"
    repeat: 1
    steps:
      - launch: {kernel: stay_and_poke, stream: a, args: [data, 0, flags]}
      - {use: await_start, with: {flag: flags}}
      - free: {buffer: data, stream: b}
      - sync: b
  - {hipLaunchCooperativeKernel: [poke_from_later_blocks, 16, 1, [data, 256], 0, a], when: what == "cooperative"}
  - fill: {buffer: flags, type: i32, value: 1}
  - sync: a
