description: Each kind of buffer is guarded at its end and after its free.
matrix:
  memory: [device, pinned, mapped, managed]
  mistake: [overrun, freed]
kernels: {poke: {source: kernels.hip}}
steps:
  - alloc: {name: data, size: 5000, memory: '${memory}'}
  - {free: data, when: mistake == "freed"}
  - launch: {kernel: poke, args: [data, 'if(mistake == "freed", 2, 1250)']}
  - sync_device
