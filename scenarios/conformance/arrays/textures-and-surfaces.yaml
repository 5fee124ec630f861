description: A texture object reports the descriptions that it was made from, and a surface needs an array.
tags: [conformance, arrays]

buffers:
  dev: {size: 64KiB}

routines:
  through_the_runtime:
    - hipCreateTextureObject:
        - texture
        - {resType: hipResourceTypeArray, res: {array: {array: floats}}}
        - {addressMode: [hipAddressModeMirror, hipAddressModeClamp], filterMode: hipFilterModeLinear, normalizedCoords: 1}
        - {format: hipResViewFormatFloat1, width: 16, height: 8}
    - hipGetTextureObjectResourceDesc: [resource, texture]
    - assert: [resource.resType == hipResourceTypeArray, resource.res.array.array == floats]
    - hipGetTextureObjectTextureDesc: [sampling, texture]
    - assert:
        - sampling.addressMode(0) == hipAddressModeMirror and sampling.addressMode(1) == hipAddressModeClamp
        - sampling.filterMode == hipFilterModeLinear and sampling.normalizedCoords == 1
    - hipGetTextureObjectResourceViewDesc: [view, texture]
    - assert: [view.format == hipResViewFormatFloat1, view.width == 16, view.height == 8]
    - {hipGetTextureObjectResourceDesc: [null, texture], expect: invalid_value}
    - {hipGetTextureObjectTextureDesc: [null, texture], expect: {cuda: invalid_handle, otherwise: invalid_value}}
    - {hipGetTextureObjectResourceViewDesc: [null, texture], expect: {cuda: success, otherwise: invalid_value}}
    - hipDestroyTextureObject: texture

    - hipCreateTextureObject:
        - linear
        - {resType: hipResourceTypeLinear, res: {linear: {devPtr: dev, desc: one_float, sizeInBytes: 64KiB}}}
        - {}
        - null
    - hipGetTextureObjectResourceDesc: [resource, linear]
    - assert: [resource.res.linear.devPtr == dev, resource.res.linear.sizeInBytes == 64KiB]
    - hipDestroyTextureObject: linear
    - hipCreateTextureObject:
        - misaligned
        - {resType: hipResourceTypeLinear, res: {linear: {devPtr: dev + 4, desc: one_float, sizeInBytes: 1KiB}}}
        - {}
        - null
      expect: {hip7: invalid_channel_descriptor, otherwise: invalid_value}
    - hipDestroyTextureObject: [null]

  through_the_driver:
    - hipTexObjectCreate:
        - texture
        - {resType: HIP_RESOURCE_TYPE_ARRAY, res: {array: {hArray: floats}}}
        - {filterMode: HIP_TR_FILTER_MODE_LINEAR, flags: HIP_TRSF_NORMALIZED_COORDINATES}
        - {format: HIP_RES_VIEW_FORMAT_FLOAT_1X32, width: 16, height: 8}
    - hipTexObjectGetTextureDesc: [sampling, texture]
    - assert: [sampling.filterMode == HIP_TR_FILTER_MODE_LINEAR, sampling.flags & HIP_TRSF_NORMALIZED_COORDINATES != 0]
    - hipTexObjectGetResourceViewDesc: [view, texture]
    - assert: [view.format == HIP_RES_VIEW_FORMAT_FLOAT_1X32, view.width == 16, view.height == 8]
    - {hipTexObjectGetResourceDesc: [null, texture], expect: invalid_value}
    - {hipTexObjectGetTextureDesc: [null, texture], expect: invalid_value}
    - {hipTexObjectGetResourceViewDesc: [null, texture], expect: invalid_value}
    - hipTexObjectDestroy: texture

    - hipTexObjectCreate:
        - pitched
        - resType: HIP_RESOURCE_TYPE_PITCH2D
          res: {pitch2D: {devPtr: dev, format: HIP_AD_FORMAT_FLOAT, numChannels: 1, width: 30, height: 8, pitchInBytes: 512}}
        - {}
        - null
    - hipTexObjectGetResourceDesc: [resource, pitched]
    - assert: [resource.resType == HIP_RESOURCE_TYPE_PITCH2D, resource.res.pitch2D.width == 30, resource.res.pitch2D.pitchInBytes == 512]
    - hipTexObjectDestroy: pitched
    - {hipTexObjectCreate: [undescribed, null, {}, null], expect: {hip6.3: invalid_context, otherwise: invalid_value}}

steps:
  - {hipCreateChannelDesc: [32, 0, 0, 0, hipChannelFormatKindFloat], save: one_float}
  - hipMallocArray: [floats, one_float, 16, 8, hipArraySurfaceLoadStore]
  - use: through_the_runtime
  - use: through_the_driver

  - hipCreateSurfaceObject: [surface, {resType: hipResourceTypeArray, res: {array: {array: floats}}}]
  - hipCreateSurfaceObject: [another, {resType: hipResourceTypeArray, res: {array: {array: floats}}}]
  - assert: surface != another
  - hipDestroySurfaceObject: surface
  - hipDestroySurfaceObject: another
  - hipCreateSurfaceObject:
      - not_an_array
      - {resType: hipResourceTypeLinear, res: {linear: {devPtr: dev, desc: one_float, sizeInBytes: 1KiB}}}
    expect: invalid_value
  - hipFreeArray: floats

  - when: backend != "hip" or runtime_version >= 700
    steps:
      - hipDeviceGetTexture1DLinearMaxWidth: [widest, one_float, 0]
      - assert: widest >= 1 << 27
      - {hipDeviceGetTexture1DLinearMaxWidth: [null, one_float, 0], expect: invalid_value}
