description: A 3D copy between devices moves its layers, and checks both devices. With one device, that is at both ends.
tags: [conformance, memory, copies, peers]
requires: backend != "hip" or runtime_version >= 700
params:
  peer: min(1, devices - 1)

streams: [s]
buffers:
  near: {size: 256}
  host: {size: 256, memory: pinned}

steps:
  - set_device: peer
  - alloc: {name: far, size: 256}
  - memset: {buffer: far, value: 0}
  - sync_device
  - set_device: 0
  - fill: {buffer: host, value: element}
  - memcpy: {to: near, from: host}
  - hipMemcpy3DPeer:
      - &block {srcPtr: {ptr: near, pitch: 16, xsize: 16, ysize: 4}, srcDevice: 0, extent: [8, 2, 2],
                dstPtr: {ptr: far, pitch: 16, xsize: 16, ysize: 4}, dstDevice: peer}
  - hipMemcpy3DPeerAsync: [{<<: *block, srcPos: [0, 0, 2], dstPos: [0, 0, 2]}, s]
  - sync_device
  - memcpy: {to: host, from: far}
  - check: {buffer: host, equals: "if(element % 16 < 8 and element % 64 < 32, element, 0)"}

  - {hipMemcpy3DPeer: [null], expect: invalid_value}
  - {hipMemcpy3DPeer: [{<<: *block, srcDevice: devices}], expect: invalid_device}
  - {hipMemcpy3DPeerAsync: [{<<: *block, extent: [32, 2, 1]}, s], expect: {hip: invalid_value, otherwise: invalid_pitch_value}}
  - begin_capture: s
  - {hipMemcpy3DPeerAsync: [*block, s], expect: {hip: success, otherwise: stream_capture_unsupported}}
  - {hipStreamEndCapture: [s, graph], expect: {hip: success, otherwise: stream_capture_invalidated}}
  - free: far
