description: Which host memory holds the same in every run.
streams: [s]
buffers:
  dev: {size: 64}
  unwritten: {size: 64}
  host: {size: 64, memory: pinned}
steps:
  - {read: {buffer: host}, save: never_written}
  - fill: {buffer: host, value: element}
  - {hash: {buffer: host}, save: filled}
  - check: {buffer: host, equals: element}
  - memset: {buffer: dev, value: 7, stream: s}
  - memcpy: {to: host, from: dev, stream: s}
  - {read: {buffer: host}, save: too_early}
  - sync: s
  - {read: {buffer: host}, save: copied}
  - memcpy: {to: host, from: unwritten}
  - {hash: {buffer: host}, save: copy_of_nothing}
  - memcpy: {to: host, from: dev}
  - {read: {buffer: host}, save: replaced}
  - fill: {buffer: host, type: u64, value: pid}
  - {hash: {buffer: host}, save: of_the_pid}
  - hipPointerGetAttributes: [attributes, dev + 16]
  - fill: {buffer: host, type: u64, value: attributes.devicePointer}
  - {read: {buffer: host, type: u64}, save: address}
