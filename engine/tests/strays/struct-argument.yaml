description: A buffer inside a struct is watched as one that is an argument by itself.
buffers:
  first: {size: 1000}
  second: {size: 1000}
kernels: {poke_last_slice: {source: kernels.hip}}
steps:
  - launch: {kernel: poke_last_slice, args: [1, [2, [[first, 250], [second + 400, 150]]]]}
  - sync_device
