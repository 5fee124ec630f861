description: The hash is 64-bit FNV-1a.
buffers:
  host: {size: 64KiB, memory: pageable}
steps:
  - fill: {buffer: host, value: element & 255}
  - {hash: {buffer: host}, save: whole}
  - assert: whole == 0x1ec0db407f352325
  - {hash: {buffer: host + 97, size: 1}, save: letter_a}
  - assert: letter_a == 0xaf63dc4c8601ec8c
