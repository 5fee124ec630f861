steps:
  - sync_device
  - {repeat: 0, steps: [assert: false]}
  - let: {passes: 0}
  - {repeat: passes, steps: [{sync_device: , within: 0s}]}
