# Two nodes with no edge, and a host that does not wait for the launch.
streams: [s]
buffers:
  dev: {size: 8}
  host: {size: 8, memory: pinned}
steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [fills, g, [], 0, {dst: dev, value: 1, elementSize: 1, width: 4, height: 1}]
  - hipGraphAddMemcpyNode1D: [copies, g, [], 0, host, dev, 8, hipMemcpyDeviceToHost]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - check: {buffer: host, count: 4, equals: 1}
  - sync: s
