steps: [let: {passes: 0}, {repeat: passes, steps: [sync_device]}]
