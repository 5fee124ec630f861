description: A failure does not end the runs, and the report says how many had it.
runs: 3
steps:
  - set_device: 99
