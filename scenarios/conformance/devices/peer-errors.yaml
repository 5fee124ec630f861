description: A device is not its own peer, and the peer ops refuse a device that is not there.
tags: [conformance, devices, peers, errors]

streams: [s]
buffers:
  dev: {size: 8}
  host: {size: 8, memory: pinned}

steps:
  - {can_access_peer: {device: 0, peer: 0}, save: can}
  - assert: not can
  - {can_access_peer: {peer: devices}, expect: invalid_device}
  - {can_access_peer: {peer: 0, out: null}, expect: invalid_value}
  - {enable_peer_access: 0, expect: {hip: invalid_device, otherwise: peer_access_unsupported}}
  - {enable_peer_access: devices, expect: invalid_device}
  - {disable_peer_access: devices, expect: invalid_device}
  - {memcpy_peer: {to: dev, to_device: devices, from: dev + 4, from_device: 0}, expect: invalid_device}

  # Within one device it is a plain copy.
  - memset: {buffer: dev, value: 7, size: 2}
  - memcpy_peer: {to: dev + 2, to_device: 0, from: dev, from_device: 0, size: 2}
  - memcpy_peer: {to: dev + 4, to_device: 0, from: dev, from_device: 0, size: 4, stream: s}
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: 7}
