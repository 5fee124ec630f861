name: pool-sharing
description: A block that is imported through an exported pool has the same bytes at another address.
tags: [conformance, memory, pools]

streams: [s]
buffers:
  dev: {size: 4KiB}
  host: {size: 4KiB, memory: pinned}

steps:
  - hipMemPoolCreate:
      - pool
      - allocType: hipMemAllocationTypePinned
        handleTypes: hipMemHandleTypePosixFileDescriptor
        location: {type: hipMemLocationTypeDevice, id: 0}
  - hipMallocFromPoolAsync: [block, 4KiB, pool, s]
  - hipMemsetAsync: [block, 7, 4KiB, s]
  - sync: s
  - hipMemPoolExportToShareableHandle: [fd, pool, hipMemHandleTypePosixFileDescriptor, 0]
  - hipMemPoolExportPointer: [name, block]
  - hipMemPoolImportFromShareableHandle: [theirs, fd, hipMemHandleTypePosixFileDescriptor, 0]
  - hipMemPoolImportPointer: [same, theirs, name]
  - assert: same != block and len(same) == 4KiB
  - hipMemcpy: [host, same, 4KiB, hipMemcpyDeviceToHost]
  - check: {buffer: host, equals: 7}

  - hipDeviceGetDefaultMemPool: [usual, 0]
  - {hipMemPoolExportToShareableHandle: [other, usual, hipMemHandleTypePosixFileDescriptor, 0], expect: invalid_value}
  - {hipMemPoolExportToShareableHandle: [null, pool, hipMemHandleTypePosixFileDescriptor, 0], expect: invalid_value}
  - {hipMemPoolImportFromShareableHandle: [null, fd, hipMemHandleTypePosixFileDescriptor, 0], expect: invalid_value}
  - {hipMemPoolExportPointer: [null, block], expect: invalid_value}
  - {hipMemPoolExportPointer: [unnamed, dev], expect: {hip: success, otherwise: invalid_value}}
  - {hipMemPoolImportPointer: [null, theirs, name], expect: invalid_value}
  - {hipMallocFromPoolAsync: [more, 4KiB, theirs, s], expect: {hip: success, otherwise: invalid_value}}

  - hipFree: same
  - hipMemPoolDestroy: theirs
  - hipFreeAsync: [block, s]
  - sync: s
  - hipMemPoolDestroy: pool
