// A CUDA runtime that describes one sm_90 device and runs nothing, so that NVRTC can be asked to
// compile for it.
#include <stdio.h>

int cuInit(unsigned flags) { return flags != 0; }

int cudaRuntimeGetVersion(int* version) {
  *version = 13000;
  return 0;
}

int cudaGetDeviceCount(int* count) {
  *count = 1;
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceTotalMem_v2(size_t* bytes, int device) {
  *bytes = 1 << 30;
  return device;
}

int cuDeviceGetName(char* text, int size, int device) {
  return snprintf(text, size, "idle device %d", device) < 0;
}

int cuDeviceGetPCIBusId(char* text, int size, int device) {
  return snprintf(text, size, "0000:%02x:00.0", device) < 0;
}

int cudaDeviceGetAttribute(int* value, int attribute, int device) {
  const int major_capability = 75;
  *value = attribute == major_capability ? 9 : 0;
  return device;
}
