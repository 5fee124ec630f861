description: A struct's members follow the kernel's defines, whatever they are called.
matrix:
  type: [short, double]
kernels:
  add:
    defines: {T: "${type}", Count: 2}
    code: |
      struct Sum { T terms[Count]; int* out; };
      __global__ void add(Sum sum) { *sum.out = sum.terms[0] + sum.terms[1]; }
buffers:
  out: {size: 4, memory: mapped}
steps:
  - launch: {kernel: add, args: [[[3, 4], out]]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 7}
