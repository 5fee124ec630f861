description: A memset node with several rows counts its width in elements.
tags: [conformance, graphs]
known_failures:
  - when: backend == "hip"
    verdict: fail
    reason: HIP gives its kernel the width in bytes, which the kernel takes for elements, and so fills past each row's end

streams: [s]
buffers:
  dev: {size: 32}
  host: {size: 32, memory: pinned}

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [rows, g, [], 0, {dst: dev, value: 0x102, elementSize: 2, width: 3, height: 2, pitch: 16}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - memset: {buffer: dev, value: 0, stream: s}
  - hipGraphLaunch: [x, s]
  - memcpy: {to: host, from: dev, stream: s}
  - sync: s
  - check: {buffer: host, type: u16, equals: "if(element % 8 < 3, 0x102, 0)"}
