description: An extended launch of a module's kernel works in the per-thread stream.
tags: [bugs, found, streams, kernels]
requires: backend != "hip" or runtime_version >= 700
known_failures:
  - {when: backend == "hip" and runtime_version == 702, verdict: crash, reason: hipDrvLaunchKernelEx takes the per-thread stream's number for an address}

kernels: {empty: {builtin: empty}}

steps:
  - hipDrvLaunchKernelEx:
      - {gridDimX: 1, gridDimY: 1, gridDimZ: 1, blockDimX: 1, blockDimY: 1, blockDimZ: 1, hStream: per_thread}
      - empty
      - []
      - null
  - sync: per_thread
