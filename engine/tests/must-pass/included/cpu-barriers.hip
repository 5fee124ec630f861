// Kernels whose results are wrong unless barriers and shared memory work.
#include <hip/hip_runtime.h>

namespace reduce {

template <class T>
__global__ void __launch_bounds__(1024) sum(T* __restrict__ totals) {
  extern __shared__ __align__(8) unsigned char bytes[];
  T* partial = reinterpret_cast<T*>(bytes);
  partial[threadIdx.x] = blockIdx.x + threadIdx.x;
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = partial[0];
}

}  // namespace reduce

__global__ void reverse(int* cells) {
  __shared__ int tile[24];
  const auto position = [] {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  };
  tile[position()] = blockIdx.y * 100 + position();
  __syncthreads();
  cells[blockIdx.y * 24 + position()] = tile[23 - position()];
}

__global__ void vote(int* tally) {
  const int count = __syncthreads_count(threadIdx.x % 3 == 0);
  const int all = __syncthreads_and(threadIdx.x != 50);
  const int any = __syncthreads_or(threadIdx.x == 99);
  if (threadIdx.x != 7) return;
  tally[0] = count;
  tally[1] = all != 0;
  tally[2] = any != 0;
}
