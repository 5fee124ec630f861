// Replaces each of the first n values x with 2x + 1.
extern "C" __global__ void affine(float* values, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) values[i] = values[i] * 2.0F + 1.0F;
}
