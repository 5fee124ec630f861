description: A struct whose members the compiler cannot tell still compiles, and takes members that state their types.
matrix:
  pair: [Derived, WithAnonymousUnion, Constructed, WithBitFields, Backwards, Plain]
kernels:
  subtract:
    entry: subtract<${pair}>
    code: |
      struct Base { int y; };
      struct Derived : Base { int x; };
      struct WithAnonymousUnion { int y; union { int x; float other; }; };
      struct Constructed { int y, x; __device__ explicit Constructed(int both) : y(both), x(both) {} };
      struct WithBitFields { int y : 16; int : 16; int x; };
      struct Backwards { int y, x; __device__ Backwards() {} };
      struct Plain { int y = 1; const int x; };
      template <class Pair>
      __global__ void subtract(int* out, Pair pair) { *out = pair.y - pair.x; }
buffers:
  out: {size: 4, memory: mapped}
steps:
  - launch: {kernel: subtract, args: [out, [{i32: 9}, {i32: 2}]]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 7}
  # One number of its size gives its bits.
  - launch: {kernel: subtract, args: [out, {u64: 0x100000005}]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 4}
