# https://github.com/ROCm/hip/issues/3888
description: An executable graph with a 2D memset can be updated from an equal graph, however the memory was allocated.
tags: [bugs, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702 and memory == "plain", verdict: fail, reason: HIP refuses the update}
matrix: {memory: [plain, pitched]}

streams: [s]
buffers: {host: {size: 64 * 512, memory: pinned}}

steps:
  - {when: memory == "plain", steps: [hipMalloc: [dev, 64 * 512], let: {pitch: 512}]}
  - {when: memory == "pitched", hipMallocPitch: [dev, pitch, 512, 64]}
  - repeat: {times: 2, index: i}
    steps:
      - begin_capture: s
      - hipMemset2DAsync: [dev, pitch, i + 1, 512, 64, s]
      - end_capture: {stream: s, name: graphs(i)}
  - instantiate: {name: x, graph: graphs(0)}
  - hipGraphExecUpdate: [x, graphs(1), node, result]
  - launch_graph: {graph: x, stream: s}
  - hipMemcpy2DAsync: [host, 512, dev, pitch, 512, 64, hipMemcpyDeviceToHost, s]
  - sync: s
  - check: {buffer: host, equals: 2}
