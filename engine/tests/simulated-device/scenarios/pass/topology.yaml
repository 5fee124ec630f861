description: Two GPUs are one hop of PCIe apart, a stream keeps its CU mask, and both kinds of memory can be uncached.
requires: devices >= 2
buffers:
  host: {size: 4KiB, memory: pinned}

steps:
  - hipExtGetLinkTypeAndHopCount: [0, 1, link, hops]
  - hipDeviceGetP2PAttribute: [atomics, hipDevP2PAttrNativeAtomicSupported, 0, 1]
  - assert: [link == 2, hops == 1, atomics == 1]

  - hipExtStreamCreateWithCUMask: [masked, 1, [0b0101]]
  - hipExtStreamGetCUMask: [masked, 1, some]
  - hipExtStreamGetCUMask: [default, 1, all]
  - assert: [some(0) == 0b0101, all(0) == 0b1111]

  - hipExtMallocWithFlags: [dev, 4KiB, hipDeviceMallocUncached]
  - {hipHostMalloc: [uncached, 4KiB, hipHostMallocUncached], when: runtime_version >= 700}
  - memset: {buffer: dev, value: 7, stream: masked}
  - memcpy: {to: host, from: dev, stream: masked}
  - sync: masked
  - check: {buffer: host, equals: 7}
