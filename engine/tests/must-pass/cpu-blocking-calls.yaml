description: These calls wait behind a held stream.
matrix:
  call: [download, host_copy, synchronous_upload, free, load, unload]
streams: [held]
gates: [gate]
latches: [returned]
buffers:
  dev: {size: 4KiB}
  spare: {size: 4KiB}
  pinned: {size: 4KiB, memory: pinned}
  pageable: {size: 4KiB, memory: pageable}
setup:
  - load_module: {name: module, builtin: empty}
  - hold: {gate: gate, stream: held}
threads:
  caller:
    steps:
      - {when: call == "download", memcpy: {to: pageable, from: dev, stream: held}}
      - {when: call == "host_copy", memcpy: {to: pinned, from: pageable, stream: held}}
      - {when: call == "synchronous_upload", memcpy: {to: dev, from: pinned}}
      - {when: call == "free", free: spare}
      - {when: call == "load", load_module: {name: second, builtin: empty}}
      - {when: call == "unload", unload_module: module}
      - raise: returned
steps:
  - sleep: 20ms
  - assert: not returned
  - release: gate
