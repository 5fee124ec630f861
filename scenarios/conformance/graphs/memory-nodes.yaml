description: A node's memory has one address, and lives from a launch until a node or the host frees it.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  dev: {size: 4}
  host: {size: 4, memory: pinned}

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemAllocNode: [allocates, g, [], 0, {poolProps: &pool {allocType: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, bytesize: 1KiB, dptr: {save: brief}}]
  - hipGraphAddMemsetNode: [fills, g, [allocates], 1, {dst: brief, value: 3, elementSize: 1, width: 4, height: 1}]
  - hipGraphAddMemcpyNode1D: [copies, g, [fills], 1, host, brief, 4, hipMemcpyDeviceToHost]
  - hipGraphAddMemFreeNode: [frees, g, [copies], 1, brief]
  - hipGraphMemAllocNodeGetParams: [allocates, p]
  - hipGraphMemFreeNodeGetParams: [frees, freed]
  - assert: p.dptr == brief and p.bytesize == 1KiB and freed == brief
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, equals: 3}

  # The device keeps what its graphs have used, until it is trimmed.
  - hipDeviceGetGraphMemAttribute: [0, hipGraphMemAttrReservedMemHigh, most]
  - assert: most >= 1KiB
  - hipDeviceGraphMemTrim: 0
  - hipDeviceSetGraphMemAttribute: [0, hipGraphMemAttrUsedMemHigh, 0]
  - hipDeviceGetGraphMemAttribute: [0, hipGraphMemAttrReservedMemCurrent, reserved]
  - hipDeviceGetGraphMemAttribute: [0, hipGraphMemAttrUsedMemHigh, most]
  - assert: reserved == 0 and most == 0

  # Memory that its graph does not free outlives the launch.
  - begin_capture: s
  - hipMallocAsync: [kept, 1KiB, s]
  - memset: {buffer: kept, value: 4, stream: s}
  - end_capture: {stream: s, name: keeping}
  - hipGraphInstantiate: [y, keeping, null, null, 0]
  - hipGraphLaunch: [y, s]
  - memcpy: {to: host, from: kept, size: 4, stream: s}
  - sync: s
  - check: {buffer: host, equals: 4}
  # HIP 6.3 crashes here.
  - {hipGraphLaunch: [y, s], expect: invalid_value, when: backend != "hip" or runtime_version >= 604}
  - hipGraphCreate: [freeing, 0]
  - hipDrvGraphAddMemFreeNode: [n, freeing, [], 0, kept]
  - hipGraphInstantiate: [z, freeing, null, null, 0]
  - hipGraphLaunch: [z, s]
  - {hipGraphLaunch: [y, s], expect: {hip6.4: invalid_value, hip7: invalid_value}}
  - sync: s
  - {hipFree: kept, when: backend != "hip" or runtime_version < 604}

  - begin_capture: s
  - hipMallocAsync: [passing, 1KiB, s]
  - hipFreeAsync: [passing, s]
  - hipMallocAsync: [renewed, 1KiB, s]
  - end_capture: {stream: s, name: renewing}
  - let: {count: 4}
  - hipGraphGetNodes: [renewing, nodes, count]
  - hipGraphNodeGetType: [nodes(1), kind]
  - assert: count == 3 and kind == hipGraphNodeTypeMemFree
  - hipGraphInstantiateWithFlags: [w, renewing, hipGraphInstantiateFlagAutoFreeOnLaunch]
  - hipGraphLaunch: [w, s]
  - hipGraphLaunch: [w, s]
  - hipFreeAsync: [renewed, s]
  - sync: s

  - hipGraphCreate: [h, 0]
  - {hipGraphAddMemAllocNode: [n, h, [], 0, {poolProps: *pool, bytesize: 0}], expect: invalid_value}
  - {hipGraphAddMemFreeNode: [n, h, [], 0, dev], expect: invalid_value}
  - {hipGraphAddMemFreeNode: [n, h, [], 0, brief], expect: invalid_value}
  - {hipDrvGraphAddMemFreeNode: [n, h, [], 0, null], expect: invalid_value}
  - {hipGraphMemAllocNodeGetParams: [allocates, null], expect: invalid_value}
  - {hipGraphMemFreeNodeGetParams: [frees, null], expect: invalid_value}
  - {hipDeviceGetGraphMemAttribute: [99, hipGraphMemAttrUsedMemHigh, most], expect: invalid_device}
  - {hipDeviceSetGraphMemAttribute: [0, hipGraphMemAttrUsedMemCurrent, 0], expect: invalid_value}
  - {hipDeviceGraphMemTrim: 99, expect: invalid_device}
  # A graph with such nodes has one instance at most, and on CUDA cannot be copied or cut.
  - {hipGraphInstantiate: [second, g, null, null, 0], expect: not_supported}
  - {hipGraphClone: [clone, g], expect: not_supported}
  - {hipGraphAddChildGraphNode: [n, h, [], 0, g], expect: {hip: success, otherwise: not_supported}}
  - {hipGraphRemoveDependencies: [g, [fills], [copies], 1], expect: {hip: success, otherwise: not_supported}}
  - {hipGraphDestroyNode: fills, expect: {hip: success, otherwise: not_supported}}
