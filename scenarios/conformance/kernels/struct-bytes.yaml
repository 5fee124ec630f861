description: A class, a union, a packed struct and one of nearly 4 KiB reach a kernel byte for byte.
tags: [conformance, kernels]

buffers:
  dev: {size: 64}
  host: {size: 64, memory: pinned}
kernels:
  unusual:
    code: |
      class alignas(16) Span {
        long long* start;
        int step;
       public:
        __device__ long long& operator[](int index) const { return start[index * step]; }
      };
      union Number { int whole; float fraction; };
      struct __attribute__((packed)) Packed { char tag; long long* out; short value; };
      struct Nothing {};
      extern "C" __global__ void unusual(Nothing, Span span, Number number, Packed packed) {
        span[0] = number.whole;
        span[1] = packed.tag;
        *packed.out = packed.value;
      }
  large:
    code: |
      struct Table { int values[1000]; long long* out; };
      extern "C" __global__ void large(Table table) {
        long long sum = 0;
        for (int index = 0; index < 1000; ++index) sum += (index + 1) * table.values[index];
        *table.out = sum;
      }

routines:
  holds:
    params: [values]
    steps:
      - memcpy: {to: host, from: dev}
      - let: {offset: 0}
      - repeat: {over: values, index: value}
        steps:
          - check: {buffer: host + offset, type: i64, count: 1, equals: value}
          - let: {offset: offset + 8}
      - memset: {buffer: dev, value: 0}

steps:
  - launch:
      kernel: unusual
      args: &arguments
        - []
        - {struct: [dev, {i32: 2}], align: 16}
        - {f32: 1}
        - {raw: [{i8: -3}, dev + 8, {hex: "0201"}]}
  - {use: holds, with: {values: [0x3f800000, 0x102, -3]}}
  - hipModuleLaunchKernel: [unusual, 1, 1, 1, 1, 1, 1, 0, default, null, {packed: *arguments}]
  - {use: holds, with: {values: [0x3f800000, 0x102, -3]}}

  # The rest of an array is zero.
  - launch: {kernel: large, args: [[[5, 7], dev]]}
  - {use: holds, with: {values: [5 + 2 * 7]}}
  - launch: {kernel: large, args: [{raw: [{hex: 01000000 00010000}, {padding: 3988}, {i32: -1}, dev]}]}
  - {use: holds, with: {values: [1 + 2 * 256 - 1000]}}
