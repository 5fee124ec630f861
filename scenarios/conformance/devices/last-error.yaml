description: Which statuses become the last error, and what clears it.
tags: [conformance, devices, errors]

gates: [g]
streams: [s]

steps:
  - {set_device: -1, expect: invalid_device}
  - {last_error: , expect: invalid_device}
  - {last_error: , expect: success}

  # The later of two errors stays.
  - {set_device: -1, expect: invalid_device}
  - {get_device: {out: null}, expect: invalid_value}
  - {last_error: , expect: invalid_value}

  # HIP 6 forgets an error at the next success.
  - {set_device: -1, expect: invalid_device}
  - get_device
  - {last_error: , expect: {hip6: success, otherwise: invalid_device}}

  - hold: {gate: g, stream: s}
  - {query: s, expect: not_ready}
  - {last_error: , expect: {hip6: not_ready}}
  - release: g
  - sync: s

  # On CUDA this is a call of the driver, which the runtime does not hear of.
  - {load_module: {name: m, binary: missing.bin, via: file}, expect: file_not_found}
  - {last_error: , expect: {hip: file_not_found, otherwise: success}}
