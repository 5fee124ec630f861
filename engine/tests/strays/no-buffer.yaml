description: A crash that is about no buffer still names the launch.
matrix:
  what: [nothing, wild, impossible, large_frame, division]
buffers: {out: {size: 4}}
kernels:
  poke_address: {source: kernels.hip}
  large_frame: {source: kernels.hip}
  divide: {source: kernels.hip}
steps:
  - {launch: {kernel: poke_address, args: [8]}, when: what == "nothing"}
  - {launch: {kernel: poke_address, args: [0xdead0000]}, when: what == "wild"}
  - {launch: {kernel: poke_address, args: [0x1234000000000000]}, when: what == "impossible"}
  - {launch: {kernel: large_frame, args: [out, 0]}, when: what == "large_frame"}
  - {launch: {kernel: divide, args: [out, 0]}, when: what == "division"}
  - sync_device
