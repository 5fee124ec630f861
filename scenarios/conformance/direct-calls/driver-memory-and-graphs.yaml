description: The memory and graph functions of CUDA's driver do what the runtime's do, and run on HIP as those.
tags: [conformance, direct-calls, memory, graphs]

streams: {s: {flags: non_blocking}}
events: [done]
buffers: {host: {size: 4KiB, memory: pinned}, plain: {size: 4KiB, memory: pageable}}

routines:
  memory:
    - cuMemAllocManaged: [managed, 4KiB, CU_MEM_ATTACH_GLOBAL]
    - cuMemHostRegister: [plain, 4KiB, CU_MEMHOSTREGISTER_DEVICEMAP]
    - cuMemHostGetDevicePointer: [mapped, plain, 0]
    - fill: {buffer: plain, value: 3}
    - cuMemcpy: [managed, mapped, 4KiB]
    - sync_device
    - check: {buffer: managed, equals: 3}
    - cuMemHostUnregister: plain
    - cuMemFree: managed

    - cuDeviceGetDefaultMemPool: [pool, 0]
    - cuDeviceSetMemPool: [0, pool]
    - cuDeviceGetMemPool: [current, 0]
    - assert: current == pool
    - cuMemAllocAsync: [first, 4KiB, s]
    - cuMemAllocFromPoolAsync: [second, 4KiB, pool, s]
    - cuMemcpyAsync: [first, plain, 4KiB, s]
    - cuMemcpyAsync: [second, first, 4KiB, s]
    - cuMemcpyAsync: [host, second, 4KiB, s]
    - cuMemFreeAsync: [first, s]
    - cuMemFreeAsync: [second, s]
    - cuEventRecord: [done, s]
    - {cuEventRecordWithFlags: [done, s, 0], when: backend != "hip" or runtime_version >= 604}
    - sync: s
    - cuEventQuery: done
    - check: {buffer: host, equals: 3}
    - cuMemPoolTrimTo: [pool, 0]

  graphs:
    - cuMemAlloc: [dev, 4KiB]
    - cuStreamBeginCapture: [s, CU_STREAM_CAPTURE_MODE_GLOBAL]
    - memset: {buffer: dev, value: 7, stream: s}
    - cuMemcpyAsync: [host, dev, 4KiB, s]
    - cuStreamEndCapture: [s, captured]
    - let: {count: 1}
    - cuGraphGetRootNodes: [captured, [fills], count]
    - cuGraphClone: [clone, captured]
    - cuGraphNodeFindInClone: [fills_in_clone, fills, clone]

    - cuGraphCreate: [g, 0]
    - cuGraphAddEventWaitNode: [waits, g, [], 0, done]
    - cuGraphAddChildGraphNode: [child, g, [waits], 1, clone]
    - cuGraphAddEventRecordNode: [records, g, [child], 1, done]
    - cuGraphAddEmptyNode: [empty, g, [records], 1]
    - cuGraphDestroyNode: empty
    - cuGraphGetNodes: [g, null, count]
    - assert: count == 3
    - cuGraphChildGraphNodeGetGraph: [child, inner]
    - cuGraphGetNodes: [inner, null, count]
    - assert: count == 2

    - cuGraphInstantiateWithFlags: [x, clone, 0]
    - cuGraphNodeSetEnabled: [x, fills_in_clone, 1]
    - cuGraphNodeGetEnabled: [x, fills_in_clone, is_enabled]
    - assert: is_enabled == 1
    - cuGraphUpload: [x, s]
    - cuGraphLaunch: [x, s]
    - sync: s
    - check: {buffer: host, equals: 7}
    - cuGraphExecDestroy: x
    - cuGraphDestroy: g
    - cuMemFree: dev

steps:
  - use: memory
  - use: graphs
  - cuStreamGetFlags: [s, flags]
  - cuStreamGetPriority: [s, priority]
  - cuDeviceCanAccessPeer: [can, 0, 0]
  - assert: [flags == CU_STREAM_NON_BLOCKING, priority == 0, can == 0]
  - {cuStreamGetId: [s, id], when: backend != "hip" or runtime_version >= 700}
  - {cuMemAlloc: [null, 4KiB], expect: invalid_value}
  - {cuMemcpy: [null, host, 4KiB], expect: invalid_value}
  - {cuGraphClone: [clone, null], expect: invalid_value}
