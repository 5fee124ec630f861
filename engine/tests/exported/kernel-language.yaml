description: An export carries a kernel's macros and options, and the headers and declarations that the runner supplies.
matrix: {via: [data, registered]}
buffers: {result: {size: 4, memory: pinned}}
kernels:
  vote:
    via: "${via}"
    defines: {T: uint16_t, LIMIT: 5}
    options: ["-DNOTE=\"it's $(text)\""]
    code: |
      #include <hip/hip_bf16.h>
      #include <cuda_fp16.h>
      #include <cstdint>
      __global__ void vote(std::uint32_t* result) {
        const T voters = __popcll(__ballot_sync(0xffffffff, hipThreadIdx_x < LIMIT));
        *result = __half2float(__float2half(voters)) + __bfloat162float(__float2bfloat16(sizeof NOTE));
      }
steps:
  - launch: {kernel: vote, block: 32, args: [result]}
  - sync_device
  - check: {buffer: result, type: u32, equals: 18}
