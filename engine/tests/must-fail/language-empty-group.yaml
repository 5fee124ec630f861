threads:
  peers:
    count: devices - 2
    steps: [sync_device]
