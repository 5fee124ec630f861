name: devices-errors
description: The device ops refuse a bad device, flag, attribute or output.
tags: [conformance, devices, errors]

steps:
  - {init: 1, expect: invalid_value}
  - {set_device: devices, expect: invalid_device}
  - {set_device: -1, expect: invalid_device}
  - {get_device: , save: current}
  - assert: current == 0
  - {get_device: {out: null}, expect: invalid_value}
  - {device_count: {out: null}, expect: invalid_value}
  - {set_device_flags: [schedule_spin, schedule_yield], expect: invalid_value}
  - {set_device_flags: 0x4000, expect: invalid_value}
  - {attribute: {name: warp_size, device: devices}, expect: invalid_device}
  - {attribute: {name: warp_size, out: null}, expect: invalid_value}
  - {attribute: 99999, expect: invalid_value}
  - mem_info: {out: null}  # either output may be left out
