name: virtual-memory-blocking
description: Behind a held stream, the virtual memory functions return, except that HIP waits to map and to unmap.
tags: [conformance, memory, virtual-memory, blocking]
extends: ../shared.yaml
stall: 10s

streams: [s]

steps:
  - hipMemGetAllocationGranularity:
      [unit, &on_device {type: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice, id: 0}},
       hipMemAllocationGranularityRecommended]
  - {use: hold, with: {stream: s, blocks: false}}
  - hipMemAddressReserve: [range, unit, 0, null, 0]
  - hipMemCreate: [piece, unit, *on_device, 0]
  - {use: let_go, with: {stream: s, blocks: false}}

  - {use: hold, with: {stream: s, blocks: backend == "hip"}}
  - hipMemMap: [range, unit, 0, piece, 0]
  - {use: let_go, with: {stream: s, blocks: backend == "hip"}}

  - {use: hold, with: {stream: s, blocks: false}}
  - hipMemSetAccess: [range, unit, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
  - {use: let_go, with: {stream: s, blocks: false}}

  - {use: hold, with: {stream: s, blocks: backend == "hip"}}
  - hipMemUnmap: [range, unit]
  - {use: let_go, with: {stream: s, blocks: backend == "hip"}}

  - {use: hold, with: {stream: s, blocks: false}}
  - hipMemRelease: piece
  - hipMemAddressFree: [range, unit]
  - {use: let_go, with: {stream: s, blocks: false}}
