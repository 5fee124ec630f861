description: Physical memory counts as used until its last handle and its last mapping have gone.
include: [../virtual-memory-calls.yaml]
params: {size: 1GiB}
buffers:
  host: {size: 4KiB, memory: pinned}

steps:
  - {mem_info: free, save: at_first}
  - call:
      function: hipMemAddressReserve
      args: [{out: device, save: range, size: 64 * size}, {u64: 64 * size}, {u64: 0}, null, {u64: 0}]
  - {mem_info: free, save: reserved}
  - call:
      function: hipMemCreate
      args: [{out: u64, save: handle}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - {use: map, with: {at: range, size: size, handle: handle}}
  - call: {function: hipMemRetainAllocationHandle, args: [{out: u64, save: retained}, range]}
  - call:
      function: hipMemGetAllocationPropertiesFromHandle
      args: [{ref: {struct: [{i32: 0, save: type}, {i32: 0}, {i32: 0, save: place}, {i32: 0}, null, {u64: 0}]}}, {u64: handle}]
  - assert: [retained == handle, type == 1, place == 1]
  - {use: release_handle, with: {handle: handle}}
  # HIP 6 takes no reference for the retained handle.
  - {use: release_handle, with: {handle: retained}, when: runtime_version >= 700}

  - call: {function: hipMemGetAccess, args: [{out: u64, save: before}, {ref: {struct: [{i32: 1}, {i32: 0}]}}, range]}
  - {use: allow, with: {at: range, size: size, access: 3}}
  - call: {function: hipMemGetAccess, args: [{out: u64, save: after}, {ref: {struct: [{i32: 1}, {i32: 0}]}}, range]}
  - assert: [before == 0, after == 3]
  - memset: {buffer: range, size: 4KiB, value: 7}
  - memcpy: {to: host, from: range, size: 4KiB}
  - check: {buffer: host, equals: 7}

  - {mem_info: free, save: mapped}
  - {use: unmap, with: {at: range, size: size}}
  - {mem_info: free, save: unmapped}
  - assert: [at_first - reserved < size / 2, at_first - mapped >= size, unmapped - mapped >= size]
  - call: {function: hipMemGetAccess, args: [{out: u64, save: gone}, {ref: {struct: [{i32: 1}, {i32: 0}]}}, range]}
    expect: invalid_value
  - call: {function: hipMemAddressFree, args: [range, {u64: 64 * size}]}
