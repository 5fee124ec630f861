name: arrays-descriptions
description: An array reports the format and the extent that it was made with, and a wrong description is refused.
tags: [conformance, arrays]

steps:
  - {hipCreateChannelDesc: [16, 16, 0, 0, hipChannelFormatKindUnsigned], save: pairs}
  - assert: [pairs.x == 16, pairs.y == 16, pairs.z == 0, pairs.f == hipChannelFormatKindUnsigned]

  - hipMallocArray: [flat, pairs, 20, 5, hipArraySurfaceLoadStore]
  - hipGetChannelDesc: [channels, flat]
  - assert: [channels.x == 16, channels.y == 16, channels.z == 0, channels.f == hipChannelFormatKindUnsigned]
  - hipArrayGetInfo: [null, extent, flags, flat]
  - assert: [extent.width == 20, extent.height == 5, extent.depth == 0, flags == hipArraySurfaceLoadStore]

  - hipMalloc3DArray: [layers, pairs, {width: 20, height: 5, depth: 3}, hipArrayLayered]
  - hipArrayGetInfo: [channels, extent, flags, layers]
  - assert: [channels.y == 16, extent.depth == 3, flags == hipArrayLayered]

  - hipArrayCreate: [row, {Width: 7, Format: HIP_AD_FORMAT_FLOAT, NumChannels: 4}]
  - hipArrayGetDescriptor: [plain, row]
  - assert: [plain.Width == 7, plain.Height == 0, plain.Format == HIP_AD_FORMAT_FLOAT, plain.NumChannels == 4]

  - hipArray3DCreate: [box, {Width: 4, Height: 3, Depth: 2, Format: HIP_AD_FORMAT_SIGNED_INT8, NumChannels: 1}]
  - hipArray3DGetDescriptor: [deep, box]
  - assert: [deep.Width == 4, deep.Height == 3, deep.Depth == 2, deep.Format == HIP_AD_FORMAT_SIGNED_INT8, deep.Flags == 0]

  - {hipMallocArray: [null, pairs, 20, 5, 0], expect: invalid_value}
  - {hipMallocArray: [too_wide, pairs, 1 << 30, 5, 0], expect: invalid_value}
  - {hipMalloc3DArray: [no_width, pairs, {height: 5, depth: 3}, 0], expect: invalid_value}
  - {hipArrayCreate: [three_channels, {Width: 7, Format: HIP_AD_FORMAT_FLOAT, NumChannels: 3}], expect: invalid_value}
  - {hipArray3DCreate: [undescribed, null], expect: invalid_value}
  - {hipGetChannelDesc: [null, flat], expect: invalid_value}
  - {hipArrayGetInfo: [channels, extent, flags, null], expect: invalid_handle}
  - {hipArrayGetDescriptor: [plain, null], expect: invalid_handle}
  - {hipArray3DGetDescriptor: [deep, null], expect: invalid_handle}
  - hipMallocArray: [uneven, {x: 8, y: 16, f: hipChannelFormatKindUnsigned}, 20, 5, 0]
    expect: {hip: invalid_value, otherwise: invalid_channel_descriptor}
  - hipMalloc3DArray: [cube, pairs, {width: 8, height: 8, depth: 6}, hipArrayCubemap]
    expect: {hip: invalid_value}

  - hipFreeArray: flat
  - hipFreeArray: layers
  - hipArrayDestroy: row
  - hipArrayDestroy: box
  - {hipFreeArray: [null], expect: {hip: invalid_value}}
  - {hipArrayDestroy: [null], expect: {hip: invalid_value, otherwise: invalid_handle}}
