name: files-errors
description: The file ops refuse a missing or closed file, and what is registered twice or not at all.
tags: [conformance, files, errors]

buffers:
  host: {size: 4KiB, memory: pinned}
  dev: {size: 4KiB}

steps:
  - {open: {name: absent, path: data.bin}, expect: ENOENT}
  - open: {name: f, path: data.bin, flags: [read, write, create, direct]}
  - {open: {name: again, path: data.bin, flags: [write, create, exclusive]}, expect: EEXIST}
  - {truncate: {file: f, size: -1}, expect: EINVAL}
  - {file_read: {file: absent, buffer: host, via: posix}, expect: EBADF}
  - {close: absent, expect: EBADF}

  - {register_file: {file: f, out: null}, expect: file_invalid_value}
  - register_file: f
  - {deregister_buffer: dev, expect: file_memory_not_registered}
  - register_buffer: dev
  - {register_buffer: dev, expect: file_memory_already_registered}
  - deregister_buffer: dev
  - {register_buffer: {buffer: null, size: 4KiB}, expect: file_invalid_value}
  - {file_read: {file: f, buffer: dev, offset: -4096}, expect: file_invalid_value}
  - when: backend == "hip"  # hipFile takes only device memory
    steps:
      - {register_buffer: host, expect: file_invalid_memory_type}
      - {file_write: {file: f, buffer: host}, expect: file_invalid_memory_type}
  - deregister_file: f
  - close: f
