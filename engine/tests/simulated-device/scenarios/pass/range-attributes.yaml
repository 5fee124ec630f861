description: A range reports the advice and the prefetch that all of its pages share, and new memory has none.
requires: devices >= 2
params: {size: 1MiB, host: -1, nobody: -2}
buffers:
  dev: {size: 4KiB}
  pinned: {size: 4KiB, memory: pinned}

routines:
  reports:
    params: [at, bytes, read_mostly, preferred, accessed_by, prefetched, coherency]
    steps:
      - hipMemRangeGetAttribute: [a, 4, hipMemRangeAttributeReadMostly, at, bytes]
      - hipMemRangeGetAttribute: [b, 4, hipMemRangeAttributePreferredLocation, at, bytes]
      - hipMemRangeGetAttribute: [c, 4, hipMemRangeAttributeAccessedBy, at, bytes]
      - hipMemRangeGetAttribute: [d, 4, hipMemRangeAttributeLastPrefetchLocation, at, bytes]
      - hipMemRangeGetAttribute: [e, 4, hipMemRangeAttributeCoherencyMode, at, bytes]
      - assert: [a == read_mostly, b == preferred, c(0) == accessed_by, d == prefetched, e == coherency]

steps:
  # The second round gets the first one's address.
  - repeat: 2
    steps:
      - hipMallocManaged: [m, size, hipMemAttachGlobal]
      - use: reports
        with: {at: m, bytes: 8KiB, read_mostly: 0, preferred: nobody, accessed_by: nobody, prefetched: nobody, coherency: 0}
      - hipMemAdvise: [m, 8KiB, hipMemAdviseSetReadMostly, 0]
      - hipMemAdvise: [m, 8KiB, hipMemAdviseSetPreferredLocation, host]
      - hipMemAdvise: [m, 8KiB, hipMemAdviseSetAccessedBy, 1]
      - hipMemAdvise: [m + 100, 4KiB, hipMemAdviseSetCoarseGrain, 0]
      - hipMemPrefetchAsync: [m, size, 1, default]
      - sync_device
      - use: reports
        with: {at: m, bytes: 8KiB, read_mostly: 1, preferred: host, accessed_by: 1, prefetched: 1, coherency: 1}
      - use: reports
        with: {at: m, bytes: size, read_mostly: 0, preferred: nobody, accessed_by: nobody, prefetched: 1, coherency: 2}
      - hipMemAdvise: [m + 4KiB, 4KiB, hipMemAdviseUnsetAccessedBy, 1]
      - use: reports
        with: {at: m + 4KiB, bytes: 1, read_mostly: 1, preferred: host, accessed_by: nobody, prefetched: 1, coherency: 1}
      - hipFree: m

  - hipMemRangeGetAttribute: [of_device, 4, hipMemRangeAttributeCoherencyMode, dev, 4KiB]
  - hipMemRangeGetAttribute: [of_pinned, 4, hipMemRangeAttributeCoherencyMode, pinned, 4KiB]
  - assert: [of_device == hipMemRangeCoherencyModeCoarseGrain, of_pinned == hipMemRangeCoherencyModeFineGrain]
  - {hipMemRangeGetAttribute: [refused, 4, hipMemRangeAttributeReadMostly, dev, 4KiB], expect: invalid_value}
