// Sets the first n values.
extern "C" __global__ void set(int* values, int value, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) values[i] = value;
}
