__device__ int table[4];

__global__ void store(int* result, int value) { *result = value; }
