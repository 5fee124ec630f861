name: around-a-capture
description: What becomes of a capture when one of its streams is destroyed, or a call beside it is refused.
tags: [conformance, graphs, streams]
requires: backend != "hip"  # HIP crashes on several of these, which scenarios/bugs shows.
matrix:
  row: [origin_destroyed, fork_destroyed, joined_fork_destroyed, default_waits, null_event, stream_flags, stream_device,
        stream_id, pin, create_pool, destroy_pool, trim_pool, allocate_beside, free_beside, synchronous_copy,
        synchronous_fill, event_of_a_spoiled_capture, default_priority, get_attribute, set_attribute, get_access, set_access,
        elapsed_time, event_of_an_ended_capture, attach, upload, external_event_of_a_spoiled_capture]

streams: [other]
events: [e]
buffers: {dev: {size: 256}, plain: {size: 4KiB, memory: pageable}, managed: {size: 64, memory: managed}}

routines:
  spoiled: [{hipStreamEndCapture: [s, g], expect: stream_capture_invalidated}]
  fork: [hipEventRecord: [e, s], hipStreamWaitEvent: [fork, e, 0], hipMemsetAsync: [dev, 1, 16, fork]]

steps:
  - hipStreamCreate: [s]
  - hipStreamCreate: [fork]
  - hipMallocAsync: [pooled, 64, other]
  - hipMemPoolCreate: [pool, &properties {allocType: hipMemAllocationTypePinned, location: &device {type: hipMemLocationTypeDevice}}]
  - {hipStreamBeginCapture: [s, hipStreamCaptureModeGlobal], when: row != "synchronous_copy" and row != "synchronous_fill"}

  - when: row == "origin_destroyed"
    steps:
      - use: fork
      - hipStreamDestroy: s
      - hipStreamIsCapturing: [fork, status]
      - assert: status == hipStreamCaptureStatusNone
      - sync_device
  - when: row == "fork_destroyed"
    steps: [use: fork, hipStreamDestroy: fork, {hipStreamEndCapture: [s, g], expect: stream_capture_unjoined}]
  - when: row == "joined_fork_destroyed"
    steps: [use: fork, hipEventRecord: [e, fork], hipStreamWaitEvent: [s, e, 0], hipStreamDestroy: fork, hipStreamEndCapture: [s, g]]

  - when: row == "default_waits"
    steps: [{hipStreamWaitEvent: [default, e, 0], expect: stream_capture_implicit}, use: spoiled]
  - when: row == "default_priority"
    steps: [{hipStreamGetPriority: [legacy, priority], expect: stream_capture_implicit}, use: spoiled]
  - when: row == "null_event"
    steps: [{hipStreamWaitEvent: [s, null, 0], expect: invalid_handle}, use: spoiled]
  - when: row == "stream_flags"
    steps: [{hipStreamGetFlags: [s, flags], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "stream_device"
    steps: [{hipStreamGetDevice: [s, ordinal], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "stream_id"
    steps: [{cudaStreamGetId: [s, id], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "pin"
    steps: [{hipHostRegister: [plain, 4KiB, 0], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "create_pool"
    steps: [{hipMemPoolCreate: [second, *properties], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "destroy_pool"
    steps: [{hipMemPoolDestroy: pool, expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "trim_pool"
    steps: [{hipMemPoolTrimTo: [pool, 0], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "get_attribute"
    steps: [{hipMemPoolGetAttribute: [pool, hipMemPoolAttrReleaseThreshold, kept], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "set_attribute"
    steps: [{hipMemPoolSetAttribute: [pool, hipMemPoolAttrReleaseThreshold, 0], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "get_access"
    steps: [{hipMemPoolGetAccess: [access, pool, *device], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "set_access"
    steps:
      - hipMemPoolSetAccess: [pool, [{location: *device, flags: hipMemAccessFlagsProtReadWrite}], 1]
        expect: stream_capture_unsupported
      - use: spoiled
  - when: row == "allocate_beside"
    steps: [{hipMallocAsync: [more, 64, other], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "free_beside"
    steps: [{hipFreeAsync: [pooled, other], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "attach"
    steps: [{hipStreamAttachMemAsync: [other, managed, 64, hipMemAttachGlobal], expect: stream_capture_unsupported}, use: spoiled]
  - when: row == "upload"
    steps:
      - hipGraphCreate: [empty, 0]
      - hipGraphInstantiateWithParams: [x, empty, {flags: cudaGraphInstantiateFlagUpload, uploadStream: other}]
      - {hipStreamEndCapture: [s, g], expect: any}
  - when: row == "synchronous_copy"
    steps:
      - hipStreamBeginCapture: [per_thread, hipStreamCaptureModeGlobal]
      - {hipMemcpy_spt: [dev, dev + 128, 16, hipMemcpyDeviceToDevice], expect: stream_capture_unsupported}
      - {hipStreamEndCapture: [per_thread, g], expect: stream_capture_invalidated}
  - when: row == "synchronous_fill"
    steps:
      - hipStreamBeginCapture: [per_thread, hipStreamCaptureModeGlobal]
      - {hipMemset_spt: [dev, 1, 16], expect: stream_capture_unsupported}
      - {hipStreamEndCapture: [per_thread, g], expect: stream_capture_invalidated}
  - when: row == "event_of_a_spoiled_capture"
    steps:
      - hipEventRecord: [e, s]
      - {sync: s, expect: stream_capture_unsupported}
      - {hipStreamWaitEvent: [other, e, 0], expect: invalid_value}
      - use: spoiled
  - when: row == "external_event_of_a_spoiled_capture"
    steps:
      - hipEventRecord: [e, s]
      - {sync: s, expect: stream_capture_unsupported}
      - hipStreamBeginCapture: [other, hipStreamCaptureModeRelaxed]
      - {hipStreamWaitEvent: [other, e, hipEventWaitExternal], expect: invalid_value}
      - {hipStreamEndCapture: [other, g], expect: stream_capture_invalidated}
      - use: spoiled
  - when: row == "event_of_an_ended_capture"
    steps:
      - hipEventRecord: [e, s]
      - hipStreamEndCapture: [s, g]
      - hipStreamBeginCapture: [s, hipStreamCaptureModeGlobal]
      - {hipStreamWaitEvent: [s, e, hipEventWaitExternal], expect: invalid_value}
      - use: spoiled
  - when: row == "elapsed_time"
    steps: [hipEventRecord: [e, s], {hipEventElapsedTime: [time, e, e], expect: captured_event}, hipStreamEndCapture: [s, g]]
