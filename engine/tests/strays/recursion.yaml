# Not on Windows: under Wine the overflow is not reported, and the case hangs.
description: A kernel that recurses without end names its launch.
buffers: {out: {size: 4}}
kernels: {recurse: {source: kernels.hip}}
steps:
  - launch: {kernel: recurse, args: [out, 1_000_000]}
  - sync_device
