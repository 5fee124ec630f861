requires: false
steps: [sync_device]
