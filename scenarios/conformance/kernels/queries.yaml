name: kernels-queries
description: A kernel's attributes, its preferences, and how many of its blocks fit on a multiprocessor.
tags: [conformance, kernels]

kernels:
  empty: {builtin: empty, via: registered}
  loaded: {builtin: empty}

steps:
  - hipGetDeviceProperties: [p, 0]
  - hipFuncGetAttributes: [attributes, empty]
  - hipFuncGetAttribute: [dynamic, HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, empty]
  - assert: [attributes.maxThreadsPerBlock == 1024, attributes.maxDynamicSharedSizeBytes == dynamic]
  - {hipFuncGetAttributes: [null, empty], expect: invalid_value}
  - {hipFuncGetAttributes: [attributes, null], expect: invalid_device_function}

  - hipFuncSetCacheConfig: [empty, hipFuncCachePreferL1]
  - cuFuncSetCacheConfig: [loaded, CU_FUNC_CACHE_PREFER_NONE]
  - hipFuncSetCacheConfig: [empty, hipFuncCachePreferNone]
  - hipFuncSetSharedMemConfig: [empty, hipSharedMemBankSizeFourByte]
  - {hipFuncSetCacheConfig: [empty, 99], expect: {hip6.3: success, otherwise: invalid_value}}
  - {hipFuncSetCacheConfig: [null, 0], expect: {hip6.3: success, otherwise: invalid_device_function}}
  - {cuFuncSetCacheConfig: [loaded, 99], expect: {hip6.3: success, otherwise: invalid_value}}
  - {hipFuncSetSharedMemConfig: [empty, 99], expect: {hip6.3: success, otherwise: invalid_value}}

  - hipOccupancyMaxActiveBlocksPerMultiprocessor: [blocks, empty, 256, 0]
  - hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: [with_flags, empty, 256, 0, hipOccupancyDefault]
  - hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: [of_loaded, loaded, 256, 0]
  - hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: [of_loaded_with_flags, loaded, 256, 0, 0]
  - assert: [blocks == p.maxThreadsPerMultiProcessor / 256, with_flags == blocks, of_loaded == blocks, of_loaded_with_flags == blocks]
  - hipOccupancyMaxActiveBlocksPerMultiprocessor: [with_shared, empty, 256, 48KiB]
  - assert: with_shared >= 1 and with_shared < blocks
  - hipOccupancyMaxActiveBlocksPerMultiprocessor: [too_large, empty, 2048, 0]
  - hipOccupancyMaxActiveBlocksPerMultiprocessor: [too_much, empty, 256, 1MiB]
  - assert: [too_large == 0, too_much == 0]
  - {hipOccupancyMaxActiveBlocksPerMultiprocessor: [blocks, empty, 0, 0], expect: invalid_value}
  - {hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: [blocks, empty, 256, 0, 99], expect: invalid_value}
  - {hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: [null, loaded, 256, 0], expect: invalid_value}
  - {hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: [blocks, loaded, 256, 0, 99], expect: invalid_value}

  - hipModuleOccupancyMaxPotentialBlockSize: [grid, block, loaded, 0, 0]
  - assert: [block == 1024, grid * block == p.multiProcessorCount * p.maxThreadsPerMultiProcessor]
  - hipModuleOccupancyMaxPotentialBlockSizeWithFlags: [grid, block, loaded, 0, 128, 0]
  - assert: block == 128
  - {hipModuleOccupancyMaxPotentialBlockSize: [null, block, loaded, 0, 0], expect: invalid_value}
  - {hipModuleOccupancyMaxPotentialBlockSizeWithFlags: [grid, block, loaded, 0, 0, 99], expect: invalid_value}

  - when: backend != "cuda"
    steps:
      - hipOccupancyMaxPotentialBlockSize: [grid, block, empty, 0, 0]
      - assert: block == 1024
      - {hipOccupancyMaxPotentialBlockSize: [null, block, empty, 0, 0], expect: invalid_value}
  - when: backend == "hip"
    steps:
      - {hipKernelNameRef: loaded, save: name}
      - {hipKernelNameRefByPtr: [empty, default], save: same_name}
      - assert: [name != "", name == same_name]
  - when: backend == "cuda" or backend == "hip" and runtime_version >= 700
    steps:
      - hipOccupancyAvailableDynamicSMemPerBlock: [room, empty, 1, 256]
      - assert: room >= 32KiB
  - when: backend == "cuda"
    steps:
      - cuOccupancyAvailableDynamicSMemPerBlock: [same_room, loaded, 1, 256]
      - cudaOccupancyMaxActiveClusters:
          - clusters
          - empty
          - {gridDim: 2, blockDim: 256, numAttrs: 1, attrs: [{id: cudaLaunchAttributeClusterDimension, val: {clusterDim: {x: 2, y: 1, z: 1}}}]}
      - cuOccupancyMaxActiveClusters:
          - same_clusters
          - loaded
          - {gridDimX: 2, gridDimY: 1, gridDimZ: 1, blockDimX: 256, blockDimY: 1, blockDimZ: 1, numAttrs: 1,
             attrs: [{id: CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, value: {clusterDim: {x: 2, y: 1, z: 1}}}]}
      - assert: [same_room == room, clusters > 0, same_clusters == clusters]
