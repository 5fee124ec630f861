steps: [{repeat: 0, steps: [fail: never]}]
