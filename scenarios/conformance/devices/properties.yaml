name: devices-properties
description: A device's properties agree with its attributes, and with the functions that give one of them.
tags: [conformance, devices]

steps:
  - hipGetDeviceProperties: [p, 0]
  - hipDeviceGetAttribute: [warp, hipDeviceAttributeWarpSize, 0]
  - cuDeviceGetAttribute: [processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0]
  - hipDeviceGetAttribute: [rows, hipDeviceAttributeMaxBlockDimY, 0]
  - hipDeviceGetAttribute: [cooperative, hipDeviceAttributeCooperativeLaunch, 0]
  - assert: [p.warpSize == warp, p.multiProcessorCount == processors, p.maxThreadsDim(1) == rows]
  - assert: [p.maxThreadsPerBlock == 1024, p.cooperativeLaunch == cooperative, p.sharedMemPerBlock >= 48KiB]
  - {hipGetDeviceProperties: [null, 0], expect: invalid_value}
  - {hipGetDeviceProperties: [other, 99], expect: invalid_device}
  - {cuDeviceGetAttribute: [n, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99], expect: invalid_device}

  - cuDeviceGetCount: count
  - hipDeviceGet: [last, count - 1]
  - assert: [count == devices, last == count - 1]
  - {cuDeviceGetCount: [null], expect: invalid_value}
  - {hipDeviceGet: [n, count], expect: invalid_device}

  - hipDeviceGetName: [name, 256, 0]
  - assert: [name == p.name, name != ""]
  - {hipDeviceGetName: [null, 256, 0], expect: invalid_value}
  - {hipDeviceGetName: [name, 0, 0], expect: invalid_value, when: backend != "cuda"}  # CUDA crashes
  - {hipDeviceGetName: [name, 256, 99], expect: invalid_device}

  - hipDeviceTotalMem: [total, 0]
  - cuMemGetInfo: [free, in_all]
  - assert: [total == p.totalGlobalMem, in_all == total, free <= total]
  - {hipDeviceTotalMem: [total, 99], expect: invalid_device}

  - hipDeviceComputeCapability: [major, minor, 0]
  - assert: [major == p.major, minor == p.minor]
  - {hipDeviceComputeCapability: [major, minor, 99], expect: invalid_device}

  - hipDeviceGetUuid: [id, 0]
  - assert: [id.bytes(0) == p.uuid.bytes(0), id.bytes(15) == p.uuid.bytes(15)]
  - {hipDeviceGetUuid: [id, 99], expect: invalid_device}

  - hipDeviceGetPCIBusId: [bus, 32, last]
  - cuDeviceGetPCIBusId: [same_bus, 32, last]
  - hipDeviceGetByPCIBusId: [found, "${bus}"]
  - assert: [bus == same_bus, found == last]
  - {hipDeviceGetPCIBusId: [bus, 4, 0], expect: invalid_value}
  - {hipDeviceGetPCIBusId: [bus, 32, 99], expect: invalid_device}
  - {hipDeviceGetByPCIBusId: [found, "fffe:fe:1f.0"], expect: {hip: invalid_value, otherwise: invalid_device}}
  - {hipDeviceGetByPCIBusId: [found, nonsense], expect: invalid_value}

  - hipChooseDevice: [chosen, {major: p.major}]
  - assert: chosen >= 0 and chosen < devices
  - {hipChooseDevice: [chosen, null], expect: invalid_value}

  # Programs that were built for HIP 5 call these two.
  - when: backend == "hip"
    steps:
      - hipGetDevicePropertiesR0000: [old, 0]
      - hipChooseDeviceR0000: [chosen, old]
      - assert: [old.name == p.name, old.warpSize == warp, old.gcnArchName == p.gcnArchName, chosen < devices]
