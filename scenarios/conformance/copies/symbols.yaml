description: A registered `__device__` variable has an address and a size, and copies reach it by its symbol.
tags: [conformance, memory, copies, kernels]

streams: [s]
buffers:
  dev: {size: 16}
  host: {size: 16, memory: pinned}
kernels:
  k: {code: "__device__ int table[4] = {1, 2, 3, 4}; __global__ void k() { table[0]++; }", via: registered}

steps:
  - hipGetSymbolAddress: [table, k.table]
  - hipGetSymbolSize: [size, k.table]
  - assert: [size == 16, len(table) == 16 or os == "windows"]
  - hipMemcpyFromSymbol: [host, k.table, 16, 0, hipMemcpyDeviceToHost]
  - check: {buffer: host, type: i32, equals: element + 1}

  # Each form moves the first number on by one place.
  - hipMemcpyToSymbol: [k.table, host, 4, 4, hipMemcpyHostToDevice]
  - sync_device
  - hipMemcpyFromSymbolAsync: [dev, k.table, 4, 4, hipMemcpyDeviceToDevice, s]
  - hipMemcpyToSymbolAsync: [k.table, dev, 4, 8, hipMemcpyDeviceToDevice, s]
  - sync: s
  - hipMemcpyFromSymbol_spt: [host + 4, k.table, 4, 8, hipMemcpyDeviceToHost]
  - hipMemcpyToSymbol_spt: [k.table, host + 4, 4, 12, hipMemcpyHostToDevice]
  - hipMemcpy: [host, table, 16, hipMemcpyDeviceToHost]
  - check: {buffer: host, type: i32, equals: 1}
  - fill: {buffer: host, type: i32, value: element + 5}
  - hipMemcpyToSymbolAsync_spt: [k.table, host, 8, 8, hipMemcpyHostToDevice, default]
  - hipMemcpyFromSymbolAsync_spt: [host + 8, k.table, 8, 8, hipMemcpyDeviceToHost, default]
  - sync: per_thread
  - check: {buffer: host, type: i32, equals: element % 2 + 5}

  - {hipGetSymbolAddress: [nowhere, null], expect: invalid_symbol}
  - {hipGetSymbolSize: [size, k.absent], expect: invalid_symbol}
  - {hipMemcpyToSymbol: [k.absent, host, 4, 0, hipMemcpyHostToDevice], expect: invalid_symbol}
  - {hipMemcpyToSymbol: [k.table, host, 8, 12, hipMemcpyHostToDevice], expect: invalid_value}
  - {hipMemcpyToSymbolAsync: [k.table, null, 4, 0, hipMemcpyHostToDevice, s], expect: invalid_value}
  - {hipMemcpyFromSymbol: [host, k.table, 4, 0, hipMemcpyHostToDevice], expect: invalid_memcpy_direction}
  - {hipMemcpyFromSymbolAsync: [host, k.table, 4, 16, hipMemcpyDeviceToHost, s], expect: invalid_value}
  - {hipMemcpyToSymbol: [k.table, host, 0, 999, hipMemcpyHostToDevice], expect: {hip: invalid_value}}
  - {hipMemcpyToSymbolAsync: [k.table, host, 4, 0, hipMemcpyDefault, s], expect: {hip: invalid_memcpy_direction}}
  - sync: s
