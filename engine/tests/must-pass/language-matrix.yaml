# flags: --set repeats=3 --set size=2MiB
params:
  repeats: 1
  bytes: size * repeats
matrix:
  size: [1KiB, 64KiB]
  memory: [pinned, pageable]
  row:
    - {name: plain, flags: [], status: success}
    - {name: shared, flags: [interprocess], status: invalid_value}
  exclude:
    - memory == "pageable" and row.name == "shared"
steps:
  - alloc: {name: host, size: bytes, memory: "${memory}"}
  - create_event: {name: e, flags: "${row.flags}"}
    expect: "${row.status}"
  - print: "${len(host)} bytes of ${memory}"
