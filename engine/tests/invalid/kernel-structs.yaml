kernels:
  told:
    code: |
      struct Job { const float* in; unsigned char n; short pair[2]; };
      __global__ void told(Job) {}
  untold:
    code: |
      class alignas(16) Span { float* start; int n; };
      __global__ void untold(Span) {}
  bits:
    code: |
      struct Bits { int low : 4; int high : 4; double scale; };
      __global__ void bits(Bits) {}
  compiled: {binary: kernel-structs.yaml}
buffers:
  dev: {size: 16}
steps:
  - launch: {kernel: told, args: [dev, 1, [2, 3]]}
  - launch: {kernel: told, args: [dev]}
  - launch: {kernel: told, args: [[dev, 1]]}
  - launch: {kernel: told, args: [[1, dev, []]]}
  - launch: {kernel: told, args: [[dev, 256, []]]}
  - launch: {kernel: told, args: [[dev, {i32: 1}, []]]}
  - launch: {kernel: told, args: [[dev, [1], []]]}
  - launch: {kernel: told, args: [[dev, 1, [2, 3, 4]]]}
  - launch: {kernel: told, args: [{in: dev, n: 1}]}
  - launch: {kernel: told, args: [{u64: 1}]}
  - launch: {kernel: told, args: [{struct: [dev, 1, []], align: 16}]}
  - launch: {kernel: told, args: [{raw: [dev, {padding: 7}]}]}
  - launch: {kernel: told, args: [{raw: [dev, 0.5]}]}
  - launch: {kernel: untold, args: [[dev, 4]]}
  - launch: {kernel: untold, args: [[dev, {i32: 4}]]}
  - launch: {kernel: untold, args: [[dev, dev, dev]]}
  - launch: {kernel: bits, args: [[1, 2, 0.5]]}
  - launch: {kernel: compiled, args: [[dev, 4]]}
  - launch: {kernel: compiled, args: [{hex: 0x12}]}
  - launch: {kernel: compiled, args: [{hex: abc}]}
  - launch: {kernel: compiled, args: [{padding: 0}]}
  - launch: {kernel: compiled, args: [{struct: [dev], align: 12}]}
  - launch: {kernel: compiled, args: [{struct: [dev], align: 4}]}
  - launch: {kernel: compiled, args: [{i32: 1, align: 8}]}
  - launch: {kernel: compiled, args: [[{padding: 1MiB}, dev]]}
