// A token amount of arithmetic and shared memory, with no result.
extern "C" __global__ void sine() {
  __shared__ volatile int values[1024];
  values[threadIdx.x] = static_cast<int>(sinf(static_cast<float>(threadIdx.x)));
}
