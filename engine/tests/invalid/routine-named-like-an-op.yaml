routines:
  fill: {when: true, steps: [sync_device]}
steps: [sync_device]
