description: What `cpu` promises of graphs beyond the conformance scenarios, and the forms that it skips.
matrix:
  part: [branches, large, nested, memory, fault, early_start, device_launch]
timeout: 60s

latches: [last_has_run]
counters: [arrived]
streams: [s]
events: [e]
buffers:
  word: {size: 4, memory: mapped}
  dev: {size: 4}
kernels:
  trap: {code: "__global__ void trap() { __trap(); }", via: registered}

steps:
  - fill: {buffer: word, value: 0}
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [last, g, [], 0]

  # Twenty host nodes each wait for all the others. A GPU would run them one at a time.
  - when: part == "branches"
    steps:
      - repeat: 20
        steps: [hipGraphAddHostNode: [n, g, [last], 1, {fn: {steps: [increment: arrived, wait: arrived >= 20]}}]]
      - instantiate: {name: x, graph: g}
      - {repeat: 10, steps: [launch_graph: {graph: x, stream: s}]}
      - sync: s
      - assert: arrived == 200

  # A walk that recursed would overflow its stack here.
  - when: part == "large"
    steps:
      - {repeat: 30000, steps: [hipGraphAddEmptyNode: [last, g, [last], 1]]}
      - hipGraphAddHostNode: [n, g, [last], 1, {fn: {steps: [raise: last_has_run]}}]
      - hipGraphAddEmptyNode: [n, g, [], 0]
      - hipGraphClone: [clone, g]
      - instantiate: {name: x, graph: g}
      - hipGraphExecUpdate: [x, clone, culprit, result]
      - launch_graph: {graph: x, stream: s}
      - sync: s
      - assert: last_has_run

  - when: part == "nested"
    steps:
      - hipGraphAddHostNode: [n, g, [], 0, {fn: {steps: [increment: arrived]}}]
      # Each round puts the graph inside itself, which doubles its nodes.
      - {repeat: 8, steps: [hipGraphAddChildGraphNode: [n, g, [], 0, g]]}
      - instantiate: {name: x, graph: g}
      - launch_graph: {graph: x, stream: s}
      - sync: s
      - assert: arrived == 256

  # The bytes outlast their graph until the free has run, and then the address gives a status.
  - when: part == "memory"
    steps:
      - begin_capture: s
      - alloc: {name: kept, size: 4KiB, stream: s}
      - memset: {buffer: kept, value: 7, stream: s}
      - end_capture: {stream: s, name: keeping}
      - instantiate: {name: x, graph: keeping}
      - {memset: {buffer: kept, value: 1}, expect: invalid_value}
      - launch_graph: {graph: x, stream: s}
      - sync: s
      - hipStreamWaitValue32: [s, word, 1, hipStreamWaitValueEq, 0xffffffff]
      - memcpy: {to: word, from: kept, size: 4, stream: s}
      - free: {buffer: kept, stream: s}
      - destroy: x
      - destroy: keeping
      - fill: {buffer: word, type: u32, value: 1}
      - sync: s
      - check: {buffer: word, equals: 7}
      - {memset: {buffer: kept, value: 1}, expect: invalid_value}
      - begin_capture: s
      - alloc: {name: next, size: 4KiB, stream: s}
      - end_capture: s
      - {free: kept, expect: invalid_value}

  # The event's node never runs, and whoever waits for it is told why.
  - when: part == "fault"
    steps:
      - hipGraphAddHostNode: [slow, g, [], 0, {fn: {steps: [sleep: 30ms]}}]
      - hipGraphAddKernelNode: [traps, g, [slow], 1, {func: trap, gridDim: 1, blockDim: 1}]
      - hipGraphAddEventRecordNode: [n, g, [traps], 1, e]
      - instantiate: {name: x, graph: g}
      - launch_graph: {graph: x, stream: s}
      - {sync: e, expect: launch_failure}
      - exit: 0

  - when: part == "early_start"
    cudaGraphAddNode: [n, g, [last], [{type: cudaGraphDependencyTypeProgrammatic}], 1, {type: cudaGraphNodeTypeEmpty}]
  - when: part == "device_launch"
    cudaGraphInstantiate: [x, g, cudaGraphInstantiateFlagDeviceLaunch]
