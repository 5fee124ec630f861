description: Outputs of each shape, and those that are left out.
streams: [s]
events: [e]
buffers:
  dev: {size: 4KiB}
steps:
  - {limit: 99, expect: any}
  - attribute: warp_size
  - attribute: pci_bus_id
  - hipPointerGetAttributes: [attributes, dev]
  - hipPointerGetAttribute: [id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, dev]
  - hipDeviceGetPCIBusId: [bus, 32, 0]
  - hipDeviceGetUuid: [uuid, 0]
  - {hipGetErrorName: [hipSuccess], save: name}
  - begin_capture: s
  - memset: {buffer: dev, value: 1, stream: s}
  - memset: {buffer: dev, value: 2, stream: s}
  - end_capture: {stream: s, name: graph}
  - let: {count: 8}
  - hipGraphGetNodes: [graph, nodes, count]
  - hipGraphMemsetNodeGetParams: [nodes(1), parameters]
  - record: {event: e, stream: s}
  - sync: e
  - hipEventElapsedTime: [ms, e, e]
  - call: {function: {hip: hipStreamGetFlags, cuda: cudaStreamGetFlags}, args: [s, {out: u32}]}
