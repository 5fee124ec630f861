matrix:
  via: [data, file, registered]
kernels:
  inline:
    via: "${via}"
    code: |
      __global__ void inline_kernel(int* out, bool twice, float scale, long long nanoseconds) {
        out[threadIdx.y * blockDim.x + threadIdx.x] = (twice ? 2 : 1) * scale * nanoseconds;
      }
    entry: inline_kernel
  from_file: {source: included/offset.hip, entry: "offset<int>", via: "${via}"}
buffers:
  out: {size: 24, memory: mapped}
steps:
  - launch: {kernel: inline, block: [3, 2], args: [out, true, 1.5, 1us]}
  - launch: {kernel: from_file, block: 5, args: [out + 4, {i32: -1}]}
  - sync_device
  - check: {buffer: out, type: i32, equals: "if(element == 0, 3000, 2999)"}
