name: kernels-errors
# quick/modules/load-text-file has an image that is none, since that aborts HIP 6.3.
description: Launches refuse a shape past the device's limits, and the module ops a bad name, handle or output.
tags: [conformance, kernels, modules, errors]

kernels:
  loaded: {builtin: empty}
  registered: {builtin: empty, via: registered}

steps:
  - {launch: {kernel: loaded, block: 2048}, expect: invalid_value}
  - {launch: {kernel: loaded, block: [32, 32, 2]}, expect: invalid_value}
  - {launch: {kernel: loaded, block: 0}, expect: {hip6.3: invalid_configuration, otherwise: invalid_value}}
  - {launch: {kernel: loaded, grid: 0}, expect: {hip6.3: invalid_configuration, otherwise: invalid_value}}
  - {launch: {kernel: loaded, shared: 1MiB}, expect: invalid_value}
  - {launch: {kernel: registered, block: 2048}, expect: {hip7: invalid_configuration, otherwise: invalid_value}}
  - {launch: {kernel: registered, block: 0}, expect: {hip6.4: invalid_value, hip: invalid_configuration, otherwise: invalid_value}}
  - {launch: {kernel: registered, grid: 0}, expect: {hip6.4: invalid_value, hip: invalid_configuration, otherwise: invalid_value}}
  - {launch: {kernel: registered, shared: 1MiB}, expect: invalid_value}
  - {launch: {kernel: null}, expect: invalid_handle}
  - launch: loaded  # a refused launch leaves no harm
  - sync_device

  - {load_module: {binary: missing.bin, via: file}, expect: file_not_found}
  - {load_module: {builtin: empty, out: null}, expect: invalid_value}
  - {load_module: {builtin: empty, via: file, out: null}, expect: invalid_value}
  - load_module: {name: m, builtin: empty}
  - {get_function: {module: m, entry: absent}, expect: not_found}
  - {get_function: {module: m, entry: empty, out: null}, expect: invalid_value}
  - {get_function: {module: null, entry: empty}, expect: invalid_handle}
  - unload_module: m
  - {unload_module: null, expect: invalid_handle}
