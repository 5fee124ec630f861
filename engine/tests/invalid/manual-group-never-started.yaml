threads:
  helper:
    start: manual
    steps: [sync_device]
