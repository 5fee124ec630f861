buffers:
  out: {size: 4, memory: mapped}
steps:
  - fill: {buffer: out, type: i32, value: 40}
  - load_module: {name: m, source: included/offset.hip}
  - get_function: {name: offset, module: m, entry: "offset<int>"}
  - {get_function: {name: absent, module: m}, expect: not_found}
  - launch: {kernel: offset, args: [out, 2]}
  - {launch: {kernel: offset, block: 2048, args: [out, 2]}, expect: invalid_value}
  - sync_device
  - unload_module: m
  - check: {buffer: out, type: i32, equals: 42}
