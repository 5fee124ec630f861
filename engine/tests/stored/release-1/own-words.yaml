# A scenario's own names win over any that the language may gain.
include: included.yaml
params: {hipMemcpyDefault: 8}
streams: [legacy]
buffers:
  word: {size: hipMemcpyDefault, memory: mapped}
  only_here: {size: 8}
kernels:
  ones:
    code: |
      __global__ void ones(uint64_t* result, uint64_t value) { *result = value; }
steps:
  - launch: {kernel: ones, stream: legacy, args: [word, 0xffffffffffffffff]}
  - sync: legacy
  - check: {buffer: word, type: u64, equals: 0xffffffffffffffff}
  - {read: {buffer: word, type: u64}, save: ones_read}
  - assert: [ones_read == 0xffffffffffffffff, ones_read != 0, ones_read & 0xff == 255, len(word) == 8]
  - {use: upload, with: {target: only_here, source: word}}
  - print: "${hex(ones_read)} ${hipMemcpyDefault}"
  # The runtime would refuse to destroy its own legacy stream.
  - destroy: legacy
