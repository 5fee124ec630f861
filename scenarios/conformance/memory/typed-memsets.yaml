description: A typed memset sets exactly its elements, and CUDA refuses an address that is not aligned for them.
tags: [conformance, memory]

streams: [s]
buffers:
  dev: {size: 64}
  host: {size: 64, memory: pinned}

routines:
  sets:
    params: [type, value]
    steps:
      - memset: {buffer: dev, value: 0}
      - memset: {buffer: dev, type: "${type}", value: value, count: 3}
      - memset: {buffer: dev + 32, type: "${type}", value: value, stream: s}
      - memcpy: {to: host, from: dev}
      - check: {buffer: host, type: "${type}", equals: "if(element < 3, value, value - value)", count: 8}
      - check: {buffer: host + 32, type: "${type}", equals: value}

steps:
  - {use: sets, with: {type: {text: u8}, value: 0xA5}}
  - {use: sets, with: {type: {text: i16}, value: -2}}
  - {use: sets, with: {type: {text: u32}, value: 0xDEADBEEF}}
  - {use: sets, with: {type: {text: f32}, value: 1.5}}
  - {memset: {buffer: null, type: u32, value: 0, count: 1}, expect: invalid_value}
  - {memset: {buffer: dev, type: u32, value: 0, count: 8MiB}, expect: invalid_value}
  - {memset: {buffer: dev + 1, type: u16, value: 0, count: 1}, expect: {hip: success, otherwise: invalid_value}}
  - {memset: {buffer: dev + 2, type: u32, value: 0, count: 1, stream: s}, expect: {hip: success, otherwise: invalid_value}}
