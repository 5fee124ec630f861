description: What `cpu` promises of graphs beyond the conformance scenarios, and the forms that it skips.
matrix:
  part: [branches, large, nested, memory, fault, early_start, device_launch, freed, freed_node_memory, destroyed_event,
         freed_in_time, freed_under_way, node_memory_freed_under_way, lent_arguments]
timeout: 60s

latches: [last_has_run]
counters: [arrived]
streams: [s, t]
events: [e]
buffers:
  word: {size: 4, memory: mapped}
  dev: {size: 4}
kernels:
  trap: {code: "__global__ void trap() { __trap(); }", via: registered}
  bump: {builtin: bump, via: registered}
  set: {builtin: set, via: registered}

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

  # A refused launch runs none of its nodes, and a disabled node needs no memory.
  - when: part == "freed"
    steps:
      - hipMalloc: [own, 4]
      - hipGraphAddHostNode: [n, g, [], 0, {fn: {steps: [increment: arrived]}}]
      - hipGraphAddMemsetNode: [sets, g, [], 0, {dst: own, value: 1, elementSize: 1, width: 4, height: 1}]
      - hipGraphAddMemcpyNode1D: [copies, g, [sets], 1, word, own, 4, hipMemcpyDefault]
      - instantiate: {name: x, graph: g}
      - hipFree: own
      - hipGraphNodeSetEnabled: [x, sets, 0]
      - {launch_graph: {graph: x, stream: s}, expect: invalid_value}
      - hipGraphNodeSetEnabled: [x, sets, 1]
      - hipGraphNodeSetEnabled: [x, copies, 0]
      - {launch_graph: {graph: x, stream: s}, expect: invalid_value}
      - hipGraphNodeSetEnabled: [x, sets, 0]
      - launch_graph: {graph: x, stream: s}
      - sync: s
      - assert: arrived == 1

  - when: part == "freed_node_memory"
    steps:
      - begin_capture: s
      - alloc: {name: brief, size: 4, stream: s}
      - free: {buffer: brief, stream: s}
      - hipStreamWriteValue32: [s, brief, 1, 0]
      - end_capture: {stream: s, name: too_late}
      - instantiate: {name: x, graph: too_late}
      - {launch_graph: {graph: x, stream: s}, expect: invalid_value}

  - when: part == "destroyed_event"
    steps:
      - hipEventCreate: recorded
      - hipEventCreate: awaited
      - hipGraphAddEventRecordNode: [records, g, [], 0, recorded]
      - hipGraphAddEventWaitNode: [waits, g, [], 0, awaited]
      - instantiate: {name: x, graph: g}
      - hipEventDestroy: recorded
      - {launch_graph: {graph: x, stream: s}, expect: invalid_handle}
      - hipGraphExecEventRecordNodeSetEvent: [x, records, e]
      - launch_graph: {graph: x, stream: s}
      - hipEventDestroy: awaited
      - sync: s
      - {launch_graph: {graph: x, stream: s}, expect: invalid_handle}

  # Every free is queued before any node has run. The second launch of `allocates` frees what the first one made.
  - when: part == "freed_in_time"
    steps:
      - alloc: {name: pooled, size: 4, stream: s}
      - begin_capture: s
      - alloc: {name: made, size: 4, stream: s}
      - memset: {buffer: made, value: 7, stream: s}
      - end_capture: {stream: s, name: allocating}
      - hipGraphInstantiateWithFlags: [allocates, allocating, hipGraphInstantiateFlagAutoFreeOnLaunch]
      - hipGraphAddMemcpyNode1D: [n, g, [], 0, pooled, made, 4, hipMemcpyDefault]
      - hipGraphAddMemcpyNode1D: [n, g, [n], 1, dev, pooled, 4, hipMemcpyDefault]
      - instantiate: {name: x, graph: g}
      - hipStreamWaitValue32: [s, word, 1, hipStreamWaitValueEq, 0xffffffff]
      - {repeat: 2, steps: [hipGraphLaunch: [allocates, s]]}
      - launch_graph: {graph: x, stream: s}
      - free: {buffer: made, stream: s}
      - free: {buffer: pooled, stream: s}
      - fill: {buffer: word, type: u32, value: 1}
      - sync: s
      - memcpy: {to: word, from: dev, size: 4}
      - check: {buffer: word, equals: 7}

  # Another stream frees the memory while the launch waits for its turn.
  - when: part == "freed_under_way" or part == "node_memory_freed_under_way"
    steps:
      - {begin_capture: t, when: part != "freed_under_way"}
      - alloc: {name: lost, size: 4, stream: t}
      - when: part != "freed_under_way"
        steps:
          - end_capture: {stream: t, name: making}
          - instantiate: {name: makes, graph: making}
          - launch_graph: {graph: makes, stream: t}
      - sync: t
      - hipGraphAddMemsetNode: [n, g, [], 0, {dst: lost, value: 1, elementSize: 1, width: 4, height: 1}]
      - instantiate: {name: x, graph: g}
      - hipStreamWaitValue32: [s, word, 1, hipStreamWaitValueEq, 0xffffffff]
      - launch_graph: {graph: x, stream: s}
      - free: {buffer: lost, stream: t}
      - sync: t
      - fill: {buffer: word, type: u32, value: 1}
      - {sync: s, expect: illegal_address}
      - {sync: t, expect: illegal_address}
      - exit: 0

  - when: part == "lent_arguments"
    steps:
      - hipGraphAddKernelNode: [n, g, [], 0, {func: bump, gridDim: 1, blockDim: 1, kernelParams: [dev]}]
      - hipGraphKernelNodeGetParams: [n, lent]
      - {hipGraphKernelNodeSetParams: [n, {from: lent, func: set}], expect: invalid_value}

  - when: part == "early_start"
    cudaGraphAddNode: [n, g, [last], [{type: cudaGraphDependencyTypeProgrammatic}], 1, {type: cudaGraphNodeTypeEmpty}]
  - when: part == "device_launch"
    cudaGraphInstantiate: [x, g, cudaGraphInstantiateFlagDeviceLaunch]
