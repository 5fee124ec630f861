name: devices-results
description: What the device ops give when all is well.
tags: [conformance, devices]

steps:
  - init
  - init
  - {device_count: , save: count}
  - {get_device: , save: first}
  - assert: [count == devices, first == 0]
  - set_device: count - 1
  - {get_device: , save: last}
  - assert: last == count - 1
  - set_device: 0
  - repeat: {over: [schedule_spin, schedule_yield, schedule_blocking_sync, map_host, schedule_auto], index: flag}
    steps:
      - set_device_flags: "${flag}"
  - {attribute: max_threads_per_block, save: block}
  - {attribute: warp_size, save: warp}
  - {attribute: multiprocessor_count, save: multiprocessors}
  - assert: [block == 1024, warp == 32 or warp == 64, multiprocessors > 0]
  - {mem_info: free, save: free}
  - {mem_info: total, save: total}
  - assert: [free > 0, free <= total]
  - sync_device
  - last_error
  - mark: a moment
  - {range: a while, steps: [sync_device]}
