// Every thread adds one, atomically.
extern "C" __global__ void bump(int* total) { atomicAdd(total, 1); }
