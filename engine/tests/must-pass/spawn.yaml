description: Spawned processes have their own resources, gates and registered kernels, and get values and variables.
params: {elements: 64}
counters: [total]
gates: [shut]
streams: [s]
routines:
  fill_and_check:
    params: [base]
    steps:
      - hold: {gate: shut, stream: own}
      - launch: {kernel: set, block: elements, stream: own, args: [data, base + thread, elements]}
      - {query: own, expect: not_ready}
      - release: shut
      - sync: own
      - check: {buffer: data, type: i32, equals: base + thread}
      - assert: process == "filler"
      - increment: {counter: total, by: base + thread}
steps:
  - hold: {gate: shut, stream: s}
  - repeat: {times: 2, index: round}
    steps:
      - spawn:
          name: filler
          routine: fill_and_check
          count: 3
          with: {base: 100 * (round + 1)}
          streams: [own]
          buffers: {data: {size: elements * 4, memory: mapped}}
          kernels: {set: {builtin: set, via: registered}}
      - join: filler
  - {query: s, expect: not_ready}
  - release: shut
  - sync: s
assert: total == 906
