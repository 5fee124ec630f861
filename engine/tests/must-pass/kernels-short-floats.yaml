description: A parameter that has the name of a vendor's 16-bit float takes a number, whoever declares it.
kernels:
  bits:
    code: |
      namespace own {
      struct __half { unsigned short bits; };
      class __hip_bfloat16 { public: unsigned short bits; };
      struct hip_bfloat16 { unsigned short bits; };
      using __nv_bfloat16 = hip_bfloat16;
      union Other { unsigned short bits; };
      }
      __global__ void bits(unsigned short* out, own::__half a, own::__hip_bfloat16 b, const own::__nv_bfloat16 c, own::Other d) {
        out[0] = a.bits, out[1] = b.bits, out[2] = c.bits, out[3] = d.bits;
      }
buffers:
  out: {size: 8, memory: mapped}
steps:
  - let: {x: 1.5}
  - launch: {kernel: bits, args: [out, x, x, -2, {f16: x}]}
  - sync_device
  - {read: {buffer: out, type: u64}, save: plain}
  - assert: plain == 0x3e00c0003fc03e00
  - launch: {kernel: bits, args: [out, {u16: 0x7c01}, {bf16: 1}, {i16: -1}, {bf16: x}]}
  - sync_device
  - {read: {buffer: out, type: u64}, save: stated}
  - assert: stated == 0x3fc0ffff3f807c01
