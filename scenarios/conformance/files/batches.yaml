name: files-batches
description: A batch of reads, and a stream that is registered for transfers.
tags: [conformance, files]
requires: backend == "cuda"  # hipFile does not yet do these

files: {f: {path: data.bin, flags: [read, write, create, direct]}}
streams: [s]
buffers:
  dev: {size: 8KiB}
  host: {size: 8KiB, memory: pinned}

steps:
  - hipFileDriverOpen
  - hipFileHandleRegister: [f, {type: hipFileHandleTypeOpaqueFD, handle: {fd: f}}]
  - memset: {buffer: dev, value: 3}
  - sync_device
  - hipFileWrite: [f, dev, 4KiB, 0, 0]
  - memset: {buffer: dev, value: 0}
  - sync_device

  - hipFileStreamRegister: [s, HIPFILE_STREAM_FIXED_FILE_SIZE]
  - hipFileStreamDeregister: s

  - hipFileBatchIOSetUp: [batch, 1]
  - hipFileBatchIOSubmit:
      - batch
      - 1
      - [{mode: hipFileBatch, opcode: hipFileBatchRead, fh: f, cookie: 42, u: {batch: {devPtr_base: dev, devPtr_offset: 4KiB, size: 4KiB}}}]
      - 0
  - let: {count: 1}
  - hipFileBatchIOGetStatus: [batch, 1, count, [{cookie: {save: cookie}, status: {save: status}, ret: {save: moved}}], {tv_sec: 10}]
  - assert: [count == 1, cookie == 42, status == hipFileComplete, moved == 4KiB]
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: "if(element < 4KiB, 0, 3)"}
  - hipFileBatchIOCancel: batch
  - hipFileBatchIODestroy: batch
  - hipFileHandleDeregister: f
  - hipFileDriverClose
