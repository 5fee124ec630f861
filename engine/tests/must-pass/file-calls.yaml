description: Registration, unaligned and short transfers, and errno, as cuFile has them.
buffers:
  host: {size: 8KiB, memory: pinned}
  dev: {size: 8KiB}
files:
  part: {count: 2, path: "part-${index}.bin", flags: [read, write, create, direct]}
steps:
  - open_driver
  - register_buffer: dev
  - {register_buffer: dev, expect: file_memory_already_registered}
  - fill: {buffer: host, value: element % 251}
  - memcpy: {to: dev, from: host}
  - register_file: part(1)
  - file_write: {file: part(1), buffer: dev + 3, size: 5000, offset: 7}
  - {file_read: {file: part(1), buffer: dev + 1, offset: 7}, save: got}
  - {file_read: {file: part(1), buffer: dev, size: 1, offset: 5007}, save: past_the_end}
  - memcpy: {to: host, from: dev}
  - check: {buffer: host + 1, equals: (element + 3) % 251, count: got}
  - print: "${got}, then ${past_the_end}"
  - deregister_file: part(1)
  - deregister_buffer: dev
  - {deregister_buffer: dev, expect: CU_FILE_MEMORY_NOT_REGISTERED}
  - close_driver

  - open: {name: plain, path: part-0.bin, flags: [read, write]}
  - file_write: {file: plain, buffer: host + 1, size: 100, via: posix}
  - {hash: {path: part-0.bin, size: 60}, save: on_disk}
  - {hash: {buffer: host + 1, size: 60}, save: in_memory}
  - assert: on_disk == in_memory
  - {truncate: {file: plain, size: -1}, expect: EINVAL}
  - close: plain
  - {open: {name: plain, path: absent.bin}, expect: ENOENT}
  - {file_read: {file: plain, buffer: host, via: posix}, expect: EBADF}
  - {close: null, expect: -9}

# Not on Windows: it has file ops.
