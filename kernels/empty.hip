// Does nothing, so a launch measures the runtime alone.
extern "C" __global__ void empty() {}
