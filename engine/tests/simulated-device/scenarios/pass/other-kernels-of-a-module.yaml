description: A kernel that a call finds by its symbol runs, though no entry names it.
buffers:
  out: {size: 8, memory: pinned}

steps:
  - load_module:
      name: m
      code: |
        extern "C" __global__ void first(int* out) { out[0] = 1; }
        namespace inner { __global__ void second(int* out) { out[1] = 2; } }
        __global__ void overloaded(int*) {}
        __global__ void overloaded(float*) {}
  - call: {function: hipModuleGetFunction, args: [{out: kernel, save: first}, m, {text: first}]}
  - call: {function: hipModuleGetFunction, args: [{out: kernel, save: second}, m, {text: _ZN5inner6secondEPi}]}
  - launch: {kernel: first, args: [out]}
  - launch: {kernel: second, args: [out]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 1 + element}
