description: A kernel's failed assertion, with threads waiting at a barrier, becomes every later call's status.
steps:
  - load_module:
      name: module
      code: |
        #include <assert.h>
        #line 2 "checked.hip"
        template <class T> __global__ void checked() {
          extern __shared__ T values[];
          values[threadIdx.x] = threadIdx.x;
          __syncthreads();
          assert(values[7 - threadIdx.x] != 2);
          __syncthreads();
        }
  - get_function: {name: checked, module: module, entry: "checked<int>"}
  - launch: {kernel: checked, block: 8, shared: 32}
  - {sync_device, expect: assert}
  - {last_error, expect: assert}
  - {create_stream: late, expect: assert}
