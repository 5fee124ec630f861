name: direct-files
description: hipFile and cuFile, called by either vendor's names.
tags: [conformance, direct-calls, files]

files: {f: {path: data.bin, flags: [read, write, create, direct]}}
streams: [s]
buffers:
  dev: {size: 64KiB}
  host: {size: 64KiB, memory: pinned}

steps:
  - hipFileDriverOpen
  - hipFileHandleRegister: [f, {type: hipFileHandleTypeOpaqueFD, handle: {fd: f}}]
  - memset: {buffer: dev, value: 3}
  - sync_device
  - {hipFileWrite: [f, dev, 64KiB, 0, 0], save: written}
  - memset: {buffer: dev, value: 0}
  - sync_device
  - {cuFileRead: [f, dev, 32KiB, 0, 32KiB], save: read}
  - assert: written == 64KiB and read == 32KiB
  - hipFileReadAsync: [f, dev, 4KiB, 0, 0, read_later, s]
  - sync: s
  - assert: read_later == 4KiB
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, equals: "if(element < 4KiB or element >= 32KiB, 3, 0)"}
  - {hipFileWrite: [f, dev, 4KiB, -4096, 0], expect: file_invalid_value}
  - when: backend != "hip"  # what hipFile gives is not known
    steps:
      - {cuFileReadAsync: [null, dev, 4KiB, 0, 0, read_later, s], expect: error}
      - {cuFileWriteAsync: [null, dev, 4KiB, 0, 0, written_later, s], expect: error}
  - hipFileHandleDeregister: f
  - cuFileDriverClose
  - {cuFileDriverClose: [], expect: file_driver_not_initialized, when: backend != "hip"}
