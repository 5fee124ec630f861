description: A kernel of the scenario's own runs as it is written, however it is loaded and whatever its name.
matrix:
  via: [data, file, registered]
buffers:
  out: {size: 128 * 4, memory: pinned}
kernels:
  built_in: {builtin: set, via: "${via}"}
  namesake:
    via: ${via}
    entry: set
    code: |
      extern "C" __global__ void set(int* values, int value, int n) { values[threadIdx.x] = value + n; }
  reversed:
    via: ${via}
    entry: filters::reverse<64>
    code: |
      namespace filters {
      template <int Size>
      __global__ void reverse(char offset, int* out, short scale, double last) {
        __shared__ int tile[Size];
        tile[threadIdx.x] = threadIdx.x;
        __syncthreads();
        out[blockIdx.x * Size + threadIdx.x] = offset + scale * tile[Size - 1 - threadIdx.x] + last;
      }
      }
  all_shared_memory:
    via: ${via}
    code: |
      __global__ void all_shared_memory(int* out) {
        extern __shared__ int words[];
        for (int i = threadIdx.x; i < 16000; i += blockDim.x) words[i] = i;
        __syncthreads();
        out[threadIdx.x] = words[15999 - threadIdx.x];
      }

steps:
  - launch: {kernel: built_in, block: 128, args: [out, 5, 128]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 5}
  - launch: {kernel: namesake, block: 128, args: [out, 5, 128]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 133}
  - launch: {kernel: reversed, grid: 2, block: 64, args: [3, out, 2, 100.0]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 103 + 2 * (63 - element % 64)}
  - launch: {kernel: all_shared_memory, block: 128, shared: 64000, args: [out]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 15999 - element}
