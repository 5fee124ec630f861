description: The runtime knows each kind of address, and moves and takes advice on managed memory only.
tags: [conformance, memory]
stall: 10s

gates: [g]
streams: [s]
buffers:
  dev: {size: 8KiB}
  host: {size: 8KiB, memory: pinned}
  shared: {size: 8KiB, memory: managed}

steps:
  - {pointer_attribute: dev + 16, save: of_dev}
  - {pointer_attribute: host, save: of_host}
  - {pointer_attribute: shared, save: of_shared}
  - {pointer_attribute: null, save: of_null, expect: {hip6: invalid_value}}
  - assert: [of_dev == "device", of_host == "host", of_shared == "managed"]
  - {assert: of_null == "unregistered", when: backend != "hip" or runtime_version >= 700}
  - {pointer_attribute: {buffer: dev, of: device}, save: owner}
  - {pointer_attribute: {buffer: dev, of: host_pointer}, save: on_host}
  - {pointer_attribute: {buffer: dev, of: device_pointer}, save: start}
  - {pointer_attribute: {buffer: dev + 16, of: device_pointer}, save: inside}
  - assert: [owner == 0, on_host == 0, inside == start + 16]
  - {pointer_attribute: {buffer: dev, out: null}, expect: invalid_value}

  - fill: {buffer: shared, value: element % 251}
  - advise: {buffer: shared, advice: set_read_mostly}
  - advise: {buffer: shared, advice: set_preferred_location, device: host}
  - advise: {buffer: shared + 4KiB, advice: set_accessed_by}
  - hold: {gate: g, stream: s}
  - prefetch: {buffer: shared, to: 0, stream: s}
  - prefetch: {buffer: shared, to: host, stream: s}
  - release: g
  - sync: s
  - check: {buffer: shared, equals: element % 251}

  # AMD's driver refuses this too, but only after the call has queued it, and HIP is not told.
  - {prefetch: {buffer: dev, to: 0}, expect: {hip: success, otherwise: invalid_value}}
  - {prefetch: {buffer: shared, to: devices}, expect: invalid_device}
  - {advise: {buffer: dev, advice: set_read_mostly}, expect: invalid_value}
  - {advise: {buffer: shared, advice: 99}, expect: invalid_value}
