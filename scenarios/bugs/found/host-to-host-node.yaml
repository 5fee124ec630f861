description: A copy node can go from pageable to pinned memory, with the direction stated as host to host.
tags: [bugs, found, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: HIP's check of the direction counts pinned memory as the device's}

streams: [s]
buffers: {plain: {size: 64, memory: pageable}, pinned: {size: 64, memory: pinned}}

steps:
  - fill: {buffer: plain, value: 7}
  - hipGraphCreate: [graph, 0]
  - hipGraphAddMemcpyNode1D: [copy, graph, [], 0, pinned, plain, 64, hipMemcpyHostToHost]
  - instantiate: {name: x, graph: graph}
  - launch_graph: {graph: x, stream: s}
  - sync: s
  - check: {buffer: pinned, equals: 7}
