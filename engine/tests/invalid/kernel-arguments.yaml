kernels:
  affine: {builtin: affine}
  delay: {builtin: delay}
  scale:
    code: |
      __global__ void scale(float* values, const double factor, unsigned char n) {}
buffers:
  dev: {size: 16}
steps:
  - launch: {kernel: affine, args: [dev]}
  - launch: {kernel: affine, args: [4, dev]}
  - launch: {kernel: affine, args: [dev, {i64: 4}]}
  - launch: {kernel: delay, args: [100]}
  - launch: {kernel: scale, args: [dev, 2, 256]}
  - launch: {kernel: scale, args: [dev, 2, 1.5]}
