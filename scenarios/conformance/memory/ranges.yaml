description: Advice and prefetches are remembered for each page, and a range reports what holds for all of its pages.
tags: [conformance, memory]

streams: [s]
buffers:
  dev: {size: 4KiB}
  shared: {size: 16KiB, memory: managed}

steps:
  # HIP takes the first size for the count of outputs, so it needs exactly four.
  - hipMemRangeGetAttributes:
      - [is_read_mostly, preferred, prefetched, users]
      - &sizes [4, 4, 4, 8]
      - &four [hipMemRangeAttributeReadMostly, hipMemRangeAttributePreferredLocation, hipMemRangeAttributeLastPrefetchLocation,
               hipMemRangeAttributeAccessedBy]
      - 4
      - shared
      - 16KiB
  - assert: is_read_mostly == 0 and preferred == hipInvalidDeviceId and prefetched == hipInvalidDeviceId

  - hipMemAdvise: [shared, 8KiB, hipMemAdviseSetReadMostly, 0]
  - hipMemAdvise: [shared, 8KiB, hipMemAdviseSetPreferredLocation, 0]
  - hipMemAdvise_v2: [shared + 8KiB, 8KiB, hipMemAdviseSetPreferredLocation, {type: cudaMemLocationTypeHost}]
  - hipMemPrefetchAsync: [shared, 8KiB, 0, s]
  - hipMemPrefetchAsync_v2: [shared + 8KiB, 8KiB, {type: cudaMemLocationTypeHost}, 0, s]
  - sync: s
  - hipMemRangeGetAttributes: [[is_read_mostly, preferred, prefetched, users], *sizes, *four, 4, shared, 8KiB]
  - assert: is_read_mostly == 1 and preferred == 0 and prefetched == 0
  - hipMemRangeGetAttributes: [[is_read_mostly, preferred, prefetched, users], *sizes, *four, 4, shared + 8KiB, 8KiB]
  - assert: is_read_mostly == 0 and preferred == hipCpuDeviceId and prefetched == hipCpuDeviceId
  - hipMemRangeGetAttributes: [[is_read_mostly, preferred, prefetched, users], *sizes, *four, 4, shared, 16KiB]
  - assert: is_read_mostly == 0 and preferred == hipInvalidDeviceId and prefetched == hipInvalidDeviceId

  - hipMemAdvise: [shared, 4KiB, hipMemAdviseUnsetReadMostly, 0]
  - hipMemAdvise: [shared, 4KiB, hipMemAdviseUnsetPreferredLocation, 0]
  - hipMemRangeGetAttributes: [[is_read_mostly, preferred, prefetched, users], *sizes, *four, 4, shared, 4KiB]
  - assert: is_read_mostly == 0 and preferred == hipInvalidDeviceId
  - hipMemRangeGetAttribute: [is_read_mostly, 4, hipMemRangeAttributeReadMostly, shared + 4KiB, 4KiB]
  - assert: is_read_mostly == 1

  - hipMemAdvise: [shared, 16KiB, hipMemAdviseSetAccessedBy, 0]
  - hipMemAdvise: [shared, 4KiB, hipMemAdviseUnsetAccessedBy, 0]
  - hipMemRangeGetAttribute: [users, 8, hipMemRangeAttributeAccessedBy, shared + 4KiB, 12KiB]
  - assert: users(0) == 0 and users(1) == hipInvalidDeviceId
  - hipMemRangeGetAttribute: [users, 8, hipMemRangeAttributeAccessedBy, shared, 16KiB]
  - assert: users(0) == hipInvalidDeviceId

  - {hipMemRangeGetAttribute: [preferred, 4, hipMemRangeAttributePreferredLocation, dev, 4KiB], expect: invalid_value}
  - {hipMemRangeGetAttribute: [preferred, 4, hipMemRangeAttributePreferredLocation, shared, 0], expect: invalid_value}
  - {hipMemRangeGetAttribute: [users, 6, hipMemRangeAttributeAccessedBy, shared, 4KiB], expect: invalid_value}
  - {hipMemRangeGetAttribute: [null, 4, hipMemRangeAttributeReadMostly, shared, 4KiB], expect: invalid_value}
  - {hipMemRangeGetAttributes: [[is_read_mostly, preferred, prefetched, users], *sizes, *four, 0, shared, 4KiB], expect: invalid_value}
  - {hipMemAdvise_v2: [shared, 4KiB, hipMemAdviseSetAccessedBy, {type: cudaMemLocationTypeDevice, id: 99}], expect: {hip: invalid_device, otherwise: invalid_value}}
  - {hipMemPrefetchAsync_v2: [shared, 0, {type: cudaMemLocationTypeHost}, 0, s], expect: invalid_value}
