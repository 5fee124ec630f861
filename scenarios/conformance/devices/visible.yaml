name: devices-visible
description: CUDA_VISIBLE_DEVICES lists the devices that a process sees, up to the first entry that is no device.
tags: [conformance, devices]
matrix:
  row:
    - {name: first, list: "0", seen: 1}
    - {name: cut_short, list: "0,99,1", seen: 1}
    - {name: none, list: "-1", seen: 0}
env: {CUDA_VISIBLE_DEVICES: "${row.list}"}

steps:
  - when: row.seen == 0
    steps:
      - {hipGetDeviceCount: count, expect: no_device}
      - {hipMalloc: [dev, 1KiB], expect: no_device}
      - {hipMemGetInfo: [free, total], expect: no_device}
      - {hipDeviceGetStreamPriorityRange: [least, greatest], expect: no_device}
      - {hipDeviceSynchronize: [], expect: no_device}
      - {hipDeviceReset: [], expect: no_device}
      - hipRuntimeGetVersion: version
  - when: row.seen > 0
    steps:
      - hipGetDeviceCount: count
      - set_device: count - 1
      - {set_device: count, expect: invalid_device}
  - assert: count == row.seen
