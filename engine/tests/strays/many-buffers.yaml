# Not on Windows: it commits every buffer in full.
description: Past the budget for guard pages, a write past the end and the use of a freed buffer are still caught.
matrix: {what: [slack, no_slack, freed, guarded_again]}
buffers: {many: {size: 1KiB, count: 4200}}
kernels:
  poke: {source: kernels.hip}
  peek: {source: kernels.hip}
steps:
  - when: what == "guarded_again"
    repeat: {times: 300, index: index}
    steps: [free: many(index)]
  - alloc: {name: data, size: 'if(what == "slack", 1000, 1KiB)'}
  - {free: data, when: what == "freed"}
  - {launch: {kernel: peek, args: [data, 256, data]}, when: what == "guarded_again"}
  - launch: {kernel: poke, args: [data, 'if(what == "no_slack", 256, 250)']}
  - sync_device
