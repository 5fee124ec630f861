steps: [sync_devise]
