# flags: --strict
steps: [{sync_device: , when: backend == "hip"}]
