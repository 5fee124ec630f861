streams: [a, b]
buffers: {first: {size: 16}, second: {size: 16}, third: {size: 16}, host: {size: 16, memory: pinned}}
kernels:
  k:
    code: |
      struct Job { int n; const int* in; struct { int* out[2]; } inner; };
      __global__ void k(Job) {}
steps:
  - launch: {kernel: k, stream: a, args: [[4, first, [[null, second]]]]}
  # The kernel only reads through a `const` member, so this is no race.
  - memcpy: {to: host, from: first, stream: b}
  - memcpy: {to: host, from: second, stream: b}
  - sync_device
  - launch: {kernel: k, stream: a, args: [{raw: [{padding: 24}, third]}]}
  - memcpy: {to: host, from: third, stream: b}
  - sync_device
