name: virtual-memory-results
description: Two mappings of one handle share their bytes, a copy may span mappings, and memory outlives its handle while mapped.
tags: [conformance, memory, virtual-memory]

streams: [s]
buffers:
  host: {size: 4KiB, memory: pinned}
kernels:
  set: {builtin: set}

steps:
  - hipMemGetAllocationGranularity:
      [least, &on_device {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice, id: 0}},
       hipMemAllocationGranularityMinimum]
  - hipMemGetAllocationGranularity: [unit, *on_device, hipMemAllocationGranularityRecommended]
  - assert: least >= 4KiB and unit % least == 0
  - hipMemAddressReserve: [range, 4 * unit, 0, null, 0]
  - hipMemCreate: [first, unit, *on_device, 0]
  - hipMemCreate: [second, unit, *on_device, 0]
  - assert: first != second
  - hipMemGetAllocationPropertiesFromHandle: [properties, first]
  - assert: properties.type == hipMemAllocationTypePinned and properties.location.type == hipMemLocationTypeDevice

  - hipMemMap: [range, unit, 0, first, 0]
  - hipMemMap: [range + unit, unit, 0, second, 0]
  - hipMemMap: [range + 2 * unit, unit, 0, first, 0]
  - hipMemGetAccess: [access, *device, range]
  - assert: access == hipMemAccessFlagsProtNone
  - hipMemSetAccess: [range, 3 * unit, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
  - hipMemGetAccess: [access, *device, range + unit]
  - assert: access == hipMemAccessFlagsProtReadWrite

  - launch: {kernel: set, block: 256, args: [range, 42, 256]}
  - hipMemcpy: [host, range + 2 * unit, 1KiB, hipMemcpyDeviceToHost]
  - check: {buffer: host, type: i32, count: 256, equals: 42}

  # From the end of `first` into `second`, and from the end of `second` into `first` again.
  - fill: {buffer: host, value: element % 251}
  - hipMemcpy: [range + (unit - 2KiB), host, 4KiB, hipMemcpyHostToDevice]
  - {hipMemsetAsync: [range + (2 * unit - 1KiB), 9, 2KiB, s], expect: {hip6.3: invalid_value}}
  - {hipMemsetAsync: [range + 2 * unit, 9, 1KiB, s], when: backend == "hip" and runtime_version == 603}
  - hipMemcpyAsync: [host, range + (3 * unit - 2KiB), 2KiB, hipMemcpyDeviceToHost, s]
  - hipMemcpyAsync: [host + 2KiB, range, 1KiB, hipMemcpyDeviceToHost, s]
  - hipMemcpyAsync: [host + 3KiB, range + unit, 1KiB, hipMemcpyDeviceToHost, s]
  - sync: s
  - check: {buffer: host, equals: "if(element < 2KiB, element % 251, if(element < 3KiB, 9, (element - 1KiB) % 251))"}

  - hipPointerGetAttributes: [attributes, range + unit + 16]
  - assert: attributes.type == hipMemoryTypeDevice and attributes.devicePointer == range + unit + 16
  - hipMemGetAddressRange: [start, size, range + unit + 16]
  - assert: start == range + unit and size == unit

  - hipMemRetainAllocationHandle: [again, range + unit]
  - assert: again == second
  - hipMemRelease: second
  - hipMemcpy: [host, range + unit, 1KiB, hipMemcpyDeviceToHost]
  - check: {buffer: host, count: 1KiB, equals: (element + 2KiB) % 251}
  - hipMemUnmap: [range + unit, unit]

  # On HIP, retaining adds no reference, so the memory is gone by now.
  - when: backend != "hip"
    steps:
      - hipMemMap: [range + 3 * unit, unit, 0, again, 0]
      - hipMemRelease: again
      - hipMemSetAccess: [range + 3 * unit, unit, [{location: *device, flags: hipMemAccessFlagsProtRead}], 1]
      - hipMemGetAccess: [access, *device, range + 3 * unit]
      - assert: access == hipMemAccessFlagsProtRead
      - hipMemcpy: [host + 1KiB, range + 3 * unit, 1KiB, hipMemcpyDeviceToHost]
      - check: {buffer: host + 1KiB, count: 1KiB, equals: (element + 2KiB) % 251}
      - hipMemUnmap: [range + 3 * unit, unit]

  - hipMemUnmap: [range, unit]
  - hipMemUnmap: [range + 2 * unit, unit]
  - hipMemRelease: first
  - hipMemAddressFree: [range, 4 * unit]
