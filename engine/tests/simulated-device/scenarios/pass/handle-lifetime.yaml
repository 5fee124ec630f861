description: Physical memory counts as used until its last handle and its last mapping have gone.
include: [../virtual-memory.yaml]
params: {size: 1GiB}
buffers:
  host: {size: 4KiB, memory: pinned}

steps:
  - {mem_info: free, save: at_first}
  - hipMemAddressReserve: [range, 64 * size, 0, null, 0]
  - {mem_info: free, save: reserved}
  - hipMemCreate: [handle, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
  - hipMemMap: [range, size, 0, handle, 0]
  - hipMemRetainAllocationHandle: [retained, range]
  - hipMemGetAllocationPropertiesFromHandle: [properties, handle]
  - assert: [retained == handle, properties.type == hipMemAllocationTypePinned, properties.location.type == hipMemLocationTypeDevice]
  - hipMemRelease: handle
  # HIP 6 takes no reference for the retained handle.
  - {hipMemRelease: retained, when: runtime_version >= 700}

  - hipMemGetAccess: [before, {type: hipMemLocationTypeDevice}, range]
  - {use: allow, with: {at: range, size: size, access: hipMemAccessFlagsProtReadWrite}}
  - hipMemGetAccess: [after, {type: hipMemLocationTypeDevice}, range]
  - assert: [before == hipMemAccessFlagsProtNone, after == hipMemAccessFlagsProtReadWrite]
  - memset: {buffer: range, size: 4KiB, value: 7}
  - memcpy: {to: host, from: range, size: 4KiB}
  - check: {buffer: host, equals: 7}

  - {mem_info: free, save: mapped}
  - hipMemUnmap: [range, size]
  - {mem_info: free, save: unmapped}
  - assert: [at_first - reserved < size / 2, at_first - mapped >= size, unmapped - mapped >= size]
  - hipMemGetAccess: [gone, {type: hipMemLocationTypeDevice}, range]
    expect: invalid_value
  - hipMemAddressFree: [range, 64 * size]
