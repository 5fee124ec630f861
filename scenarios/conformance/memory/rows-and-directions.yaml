description: A 2-D copy moves only its rows, and on CUDA a stated direction must suit the memory.
tags: [conformance, memory]

streams: [s]
buffers:
  dev: {size: 128}
  host: {size: 128, memory: pinned}
  plain: {size: 128, memory: pageable}

steps:
  - fill: {buffer: plain, value: element + 1}
  - memset: {buffer: dev, value: 0}
  - memcpy_2d: {to: dev, to_pitch: 32, from: plain, width: 10, height: 4}
  - memcpy: {to: host, from: dev, direction: default}
  - check: {buffer: host, equals: "if(element % 32 < 10, element / 32 * 10 + element % 32 + 1, 0)"}
  - memcpy_2d: {to: host, from: dev, from_pitch: 32, width: 10, height: 4, stream: s}
  - sync: s
  - check: {buffer: host, equals: element + 1, count: 40}

  - memcpy_2d: {to: dev, from: host, width: 10, height: 0}
  - {memcpy_2d: {to: dev, to_pitch: 8, from: host, width: 10, height: 2}, expect: invalid_pitch_value}
  - {memcpy_2d: {to: dev, to_pitch: 1MiB, from: host, width: 10, height: 8}, expect: invalid_value}
  - {memcpy_2d: {to: null, from: host, width: 10, height: 2, stream: s}, expect: invalid_value}

  - {memcpy: {to: dev, from: host, direction: 9}, expect: invalid_memcpy_direction}
  - {memcpy_2d: {to: dev, from: host, width: 1, height: 1, direction: 9}, expect: invalid_memcpy_direction}
  - memcpy: {to: dev, from: host, direction: device_to_device}  # pinned memory has a device address too
  - {memcpy: {to: plain, from: dev, direction: host_to_device}, expect: {hip: success, otherwise: invalid_value}}
  - {memcpy: {to: dev, from: plain, direction: device_to_host}, expect: {hip: success, otherwise: invalid_value}}
