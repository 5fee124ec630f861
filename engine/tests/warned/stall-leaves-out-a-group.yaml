stall: 60s
threads:
  worker: {steps: [sync_device]}
