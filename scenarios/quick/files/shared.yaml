# Routines for the scenarios in this folder.
routines:
  # Each 32-bit word holds its own position, so bytes from the wrong offset cannot pass.
  write_numbered:
    params: [path, host]
    steps:
      - fill: {buffer: host, type: u32, value: element}
      - open: {name: out, path: "${path}", flags: [write, create]}
      - file_write: {file: out, buffer: host, via: posix}
      - close: out
