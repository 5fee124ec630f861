description: An executable graph outlives the graph that it was made from.
streams: [s]
buffers: {host: {size: 16, memory: mapped}}
steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [node, g, [], 0, {dst: host, value: 7, elementSize: 1, width: 16, height: 1}]
  - hipGraphInstantiateWithFlags: [x, g, 0]
  - hipGraphDestroy: g
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, equals: 7}
