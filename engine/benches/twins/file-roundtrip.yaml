description: The steps of scenarios/reference/file-roundtrip.yaml, timed with the runtime and the file driver up.
params: {mebibytes: 256, size: mebibytes * 1MiB}
buffers:
  pattern: {size: size, memory: pageable}
  dev: {size: size}

routines:
  store:
    params: [path]
    steps:
      - open: {name: out, path: "${path}", flags: [write, create, truncate, direct]}
      - register_file: out
      - file_write: {file: out, buffer: dev}
      - truncate: {file: out, size: size}
      - deregister_file: out
      - close: out

steps:
  - open_driver
  - measure: unit
    steps:
      - fill: {buffer: pattern, value: element & 255}
      - memcpy: {to: dev, from: pattern}
      - sync_device
      - register_buffer: dev
      - {use: store, with: {path: {text: created.bin}}}
      - memset: {buffer: dev, value: 0xA5}
      - sync_device
      - open: {name: in, path: created.bin, flags: [read, direct]}
      - register_file: in
      - file_read: {file: in, buffer: dev}
      - deregister_file: in
      - close: in
      - {use: store, with: {path: {text: copied.bin}}}
      - deregister_buffer: dev
      - {hash: {buffer: pattern}, save: wanted}
      - {hash: {path: created.bin}, save: first}
      - {hash: {path: copied.bin}, save: second}
      - assert: first == wanted and second == wanted
