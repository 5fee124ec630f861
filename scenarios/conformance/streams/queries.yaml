name: streams-queries
description: A stream knows its device and its number, and keeps its attributes.
tags: [conformance, streams]

device: devices - 1
streams: [s, other]
buffers: {managed: {size: 4KiB, memory: managed}, dev: {size: 4KiB}}

steps:
  - hipStreamGetDevice: [s, owner]
  - assert: owner == devices - 1
  - {hipStreamGetDevice: [s, null], expect: invalid_value, when: backend != "cuda"}  # CUDA crashes
  - when: backend != "cuda"
    steps:
      - {hipGetStreamDeviceId: s, save: same_owner}
      - assert: same_owner == owner

  - hipStreamAttachMemAsync: [s, managed, 0, hipMemAttachSingle]
  - memset: {buffer: managed, value: 3, stream: s}
  - sync: s
  - check: {buffer: managed, equals: 3}
  - {hipStreamAttachMemAsync: [s, null, 0, hipMemAttachSingle], expect: invalid_value}
  - {hipStreamAttachMemAsync: [s, dev, 0, hipMemAttachSingle], expect: {hip: success, otherwise: invalid_value}}
  - {hipStreamAttachMemAsync: [s, managed, 1KiB, hipMemAttachSingle], expect: invalid_value}
  - {hipStreamAttachMemAsync: [s, managed, 0, 99], expect: invalid_value}
  - {hipStreamAttachMemAsync: [default, managed, 0, hipMemAttachSingle], expect: invalid_value}

  - when: backend != "hip" or runtime_version >= 700
    steps:
      - hipStreamGetId: [s, id]
      - hipStreamGetId: [s, same_id]
      - hipStreamGetId: [other, other_id]
      - assert: [id == same_id, id != other_id]
      - {hipStreamGetId: [s, null], expect: invalid_value}

      - hipStreamGetAttribute: [s, hipStreamAttributeSynchronizationPolicy, value]
      - assert: value.syncPolicy == if(backend == "hip", hipSyncPolicyAuto, -1)
      - hipStreamSetAttribute: [s, hipStreamAttributeSynchronizationPolicy, {syncPolicy: hipSyncPolicyYield}]
      - hipStreamCopyAttributes: [other, s]
      - hipStreamGetAttribute: [other, hipStreamAttributeSynchronizationPolicy, value]
      - assert: value.syncPolicy == hipSyncPolicyYield
      - hipStreamGetAttribute: [s, hipStreamAttributePriority, value]
      - assert: value.priority == 0
      - {hipStreamSetAttribute: [s, hipStreamAttributeSynchronizationPolicy, {syncPolicy: 99}], expect: invalid_value}
      - {hipStreamSetAttribute: [s, 99, {priority: 0}], expect: invalid_value}
      - {hipStreamGetAttribute: [s, 99, value], expect: invalid_value}
      - {hipStreamGetAttribute: [s, hipStreamAttributePriority, null], expect: invalid_value, when: backend != "cuda"}  # CUDA crashes

  - when: backend == "hip"
    steps:
      - hipExtStreamCreateWithCUMask: [masked, 1, [0x0f]]
      - hipExtStreamGetCUMask: [masked, 16, mask]
      - assert: [mask(0) == 0x0f, mask(1) == 0]
      - {hipExtStreamCreateWithCUMask: [unmade, 0, [0x0f]], expect: invalid_value}
      - {hipExtStreamGetCUMask: [masked, 0, mask], expect: invalid_value}
      - hipStreamDestroy: masked
