# Not on Windows: a crash there also prints its address.
description: A stray kernel ends the process with SIGSEGV, whether a canary or a guard page caught it.
matrix: {index: [250, 256]}
expect_exit: {signal: SIGSEGV}
buffers: {data: {size: 1000}}
kernels: {poke: {source: ../strays/kernels.hip}}
steps:
  - launch: {kernel: poke, args: [data, index]}
  - sync_device
  - fail: the kernel went unnoticed
