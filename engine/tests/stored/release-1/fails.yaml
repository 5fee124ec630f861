steps: [sync_device, set_device: 99]
