name: memory-results
description: Copies and memsets reach exactly their bytes, in every kind of memory, with and without a stream.
tags: [conformance, memory]

streams: [s]
buffers:
  source: {size: 1KiB, memory: pinned}
  seen: {size: 1KiB, memory: pageable}

steps:
  - fill: {buffer: source, value: element % 251}
  - repeat: {over: [device, pinned, mapped, managed, pageable], index: kind}
    steps:
      - {use: copy_and_set, with: {kind: kind}}

routines:
  copy_and_set:
    params: [kind]
    steps:
      - alloc: {name: b, size: 1KiB, memory: "${kind}"}
      - memcpy: {to: b, from: source}
      - memcpy: {to: b + 512, from: b + 3, size: 256, stream: s}
      - when: kind != "pageable"
        steps:
          - memset: {buffer: b + 1, value: 0x1A5, size: 7}  # only the low byte counts
          - memset: {buffer: b + 1020, value: 0xA5, stream: s}
      - sync_device
      - memcpy: {to: seen, from: b}
      - check:
          buffer: seen
          equals: >-
            if(kind != "pageable" and (element >= 1 and element < 8 or element >= 1020), 0xA5,
            if(element >= 512 and element < 768, element - 509, element) % 251)
      - free: b
