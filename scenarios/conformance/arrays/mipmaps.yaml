description: Each level of a mipmapped array is half as large as the last. HIP on Linux has neither these nor sparse arrays.
tags: [conformance, arrays]

steps:
  - hipMallocMipmappedArray: [by_runtime, {x: 32, f: hipChannelFormatKindFloat}, {width: 16, height: 8}, 3, 0]
    expect: {hip: not_supported}
  - hipMipmappedArrayCreate: [by_driver, {Width: 16, Height: 8, Format: HIP_AD_FORMAT_FLOAT, NumChannels: 1}, 3]
    expect: {hip: not_supported}

  - when: backend != "hip"
    steps:
      - hipGetMipmappedArrayLevel: [second, by_runtime, 1]
      - hipArrayGetInfo: [null, extent, null, second]
      - assert: [extent.width == 8, extent.height == 4]
      - hipMipmappedArrayGetLevel: [third, by_driver, 2]
      - hipArrayGetDescriptor: [smallest, third]
      - assert: [smallest.Width == 4, smallest.Height == 2]
      - {hipGetMipmappedArrayLevel: [fourth, by_runtime, 3], expect: invalid_value}
      - {hipMipmappedArrayGetLevel: [fourth, by_driver, 3], expect: invalid_value}
      - hipFreeMipmappedArray: by_runtime
      - hipMipmappedArrayDestroy: by_driver

  - when: backend == "hip"
    steps:
      - {hipGetMipmappedArrayLevel: [level, null, 0], expect: {hip6.3: invalid_value, hip: invalid_handle}}
      - {hipMipmappedArrayGetLevel: [level, null, 0], expect: {hip6.3: invalid_value, hip: invalid_handle}}
      - {hipFreeMipmappedArray: [null], expect: invalid_value}
      - {hipMipmappedArrayDestroy: [null], expect: invalid_value}

  - {hipMallocMipmappedArray: [null, {x: 32, f: hipChannelFormatKindFloat}, {width: 16, height: 8}, 3, 0], expect: invalid_value}
  - {hipMemMapArrayAsync: [null, 0, default], expect: invalid_value}
  - hipMemMapArrayAsync: [[{resourceType: hipResourceTypeArray, memOperationType: hipMemOperationTypeUnmap}], 1, default]
    expect: {hip: not_supported, otherwise: error}
