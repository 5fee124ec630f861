description: A kernel's trap reaches HIP as an error of its queue.
kernels:
  doubt: {code: "__global__ void doubt(int n) { if (n < 2) __builtin_trap(); }"}
steps:
  - launch: {kernel: doubt, args: [2]}
  - sync_device
  - launch: {kernel: doubt, args: [1]}
  - sync_device
