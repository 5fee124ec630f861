name: memory-errors
description: The memory ops refuse a bad size, address, flag or output. Nothing and null are no errors.
tags: [conformance, memory, errors]

streams: [s]
buffers:
  dev: {size: 4KiB}
  pinned: {size: 8MiB, memory: pinned}

steps:
  - {alloc: {size: 1, out: null}, expect: invalid_value}
  - {alloc: {size: 1, memory: pinned, out: null}, expect: invalid_value}
  - {alloc: {size: 1, memory: managed, out: null}, expect: invalid_value}
  - {alloc: {size: 1PiB}, expect: out_of_memory}
  - {alloc: {size: 1, memory: pinned, flags: 0x800}, expect: {hip: success, otherwise: invalid_value}}
  - alloc: {size: 0}
  - alloc: {size: 0, memory: pinned}
  - {alloc: {size: 0, memory: managed}, expect: {hip: invalid_value}}

  - free: null
  - free: {buffer: null, memory: pinned}
  - alloc: {name: whole, size: 4KiB}
  - {free: whole + 256, expect: {hip: success, otherwise: invalid_value}}
  - alloc: {name: other, size: 4KiB}
  - {free: {buffer: other, memory: pinned}, expect: {hip: success, otherwise: invalid_value}}
  - alloc: {name: gone, size: 4KiB}
  - free: gone
  - {free: gone, expect: invalid_value}

  - memcpy: {to: null, from: null, size: 0}
  - {memcpy: {to: null, from: pinned, size: 4}, expect: invalid_value}
  - {memcpy: {to: dev, from: null, size: 4, stream: s}, expect: invalid_value}
  - {memcpy: {to: dev, from: pinned, size: 8MiB}, expect: invalid_value}
  - {memcpy: {to: pinned, from: dev, size: 8MiB, stream: s}, expect: invalid_value}

  - memset: {buffer: null, value: 0, size: 0}
  - {memset: {buffer: null, value: 0, size: 4}, expect: invalid_value}
  - {memset: {buffer: dev, value: 0, size: 8MiB}, expect: invalid_value}
  - {memset: {buffer: dev, value: 0, size: 8MiB, stream: s}, expect: invalid_value}
