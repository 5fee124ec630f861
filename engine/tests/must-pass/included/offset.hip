#include <hip/hip_runtime.h>

template <class T>
__global__ void offset(T* values, T by) {
  values[threadIdx.x] += by;
}
