// Adds the first n values of two arrays.
extern "C" __global__ void add(float* out, const float* left, const float* right, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) out[i] = left[i] + right[i];
}
