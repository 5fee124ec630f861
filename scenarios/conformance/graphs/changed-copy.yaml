description: Changing a copy node of an executable graph copies nothing.
tags: [conformance, graphs]
known_failures:
  - when: backend == "hip" and runtime_version == 604
    verdict: fail
    reason: HIP 6.4 submits the copy to get its packet, as it does for a kernel, and the copy runs

buffers:
  dev: {size: 4}
  host: {size: 4, memory: pinned}

steps:
  - memset: {buffer: dev, value: 1}
  - sync_device
  - fill: {buffer: host, value: 0}
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemcpyNode: [copies, g, [], 0, &copy {srcPtr: {ptr: dev, pitch: 4, ysize: 1}, dstPtr: {ptr: host, pitch: 4, ysize: 1}, extent: [4, 1, 1], kind: hipMemcpyDeviceToHost}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphExecMemcpyNodeSetParams: [x, copies, *copy]
  # The stray copy is in no stream, so nothing can wait for it.
  - {repeat: 30, steps: [sleep: 10ms, check: {buffer: host, equals: 0}]}
