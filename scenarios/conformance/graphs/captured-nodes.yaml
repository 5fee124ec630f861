description: A capture builds a graph that can be read and edited, while it is captured and afterwards.
tags: [conformance, graphs, errors]

streams: {s: {flags: non_blocking}, t: {flags: non_blocking}}
events: [fork, join, outside]
buffers:
  dev: {size: 8}
  host: {size: 8, memory: pinned}
kernels:
  bump: {builtin: bump, via: registered}

steps:
  - begin_capture: s
  - memset: {buffer: dev, value: 0, stream: s}
  - record: {event: fork, stream: s}
  - wait_event: {stream: t, event: fork}
  - launch: {kernel: bump, stream: s, args: [dev]}
  - launch: {kernel: bump, stream: t, args: [dev + 4]}
  - hipStreamGetCaptureInfo_v2: [t, status, id, building, latest, count]
  - hipStreamGetCaptureInfo: [s, status, same_id]
  - assert: status == hipStreamCaptureStatusActive and id == same_id and count == 1
  # A node that is added by hand joins the two streams in place of an event.
  - hipGraphAddKernelNode: [added, building, latest, 1, {func: bump, gridDim: 1, blockDim: 1, kernelParams: [dev + 4]}]
  - hipStreamUpdateCaptureDependencies: [t, [added], 1, hipStreamSetCaptureDependencies]
  - cudaStreamUpdateCaptureDependencies: [s, [added], null, 1, cudaStreamAddCaptureDependencies]
  - cudaStreamGetCaptureInfo: [s, status, null, null, both, null, count]
  - assert: count == 2 and both(1) == added
  - record: {event: join, stream: t}
  - wait_event: {stream: s, event: join}
  - memcpy: {to: host, from: dev, stream: s}
  - {hipStreamUpdateCaptureDependencies: [s, null, 1, 0], expect: invalid_value}
  - {hipStreamUpdateCaptureDependencies: [s, [added], 1, 7], expect: invalid_value}
  - {hipStreamGetCaptureInfo_v2: [s, null, null, null, null, null], expect: invalid_value}
  - {hipStreamGetCaptureInfo: [s, null, null], expect: invalid_value}
  - end_capture: {stream: s, name: g}
  - assert: g == building
  - {hipStreamUpdateCaptureDependencies: [s, [added], 1, 0], expect: illegal_state}

  - hipGraphGetEdges: [g, null, null, count]
  - assert: count == 5
  - hipGraphGetNodes: [g, nodes, count]
  - hipGraphKernelNodeGetParams: [nodes(1), launched]
  - hipGraphMemsetNodeGetParams: [nodes(0), p]
  - assert: count == 5 and launched.func == bump and p.dst == dev and p.width * p.elementSize == 8
  - hipGraphMemsetNodeSetParams: [nodes(0), {dst: dev, value: 10, elementSize: 4, width: 2, height: 1}]
  - instantiate: {name: x, graph: g}
  - launch_graph: {graph: x, stream: s}
  - sync: s
  - check: {buffer: host, type: i32, equals: 11 + element}

  # Work is captured into a graph that exists, behind one of its nodes.
  - {hipStreamBeginCaptureToGraph: [s, null, null, null, 0, hipStreamCaptureModeGlobal], expect: invalid_value}
  - hipStreamBeginCaptureToGraph: [s, g, [nodes(4)], null, 1, hipStreamCaptureModeGlobal]
  - memcpy: {to: host, from: dev + 4, size: 4, stream: s}
  - hipStreamEndCapture: [s, same]
  - assert: same == g
  - instantiate: {name: y, graph: g}
  - launch_graph: {graph: y, stream: s}
  - sync: s
  - check: {buffer: host, type: i32, equals: 12}

  - hipStreamBeginCapture_spt: [default, hipStreamCaptureModeGlobal]
  - hipStreamIsCapturing_spt: [default, status]
  - assert: status == hipStreamCaptureStatusActive
  - when: backend != "cuda"
    steps:
      - hipStreamGetCaptureInfo_spt: [default, status, other_id]
      - hipStreamGetCaptureInfo_v2_spt: [default, status, same_id, null, null, null]
      - assert: other_id != id and other_id == same_id
  - hipStreamEndCapture_spt: [default, empty]
  - cuStreamIsCapturing: [per_thread, status]
  - assert: status == hipStreamCaptureStatusNone
