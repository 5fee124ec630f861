routines:
  probe:
    params: [device]
    steps:
      - set_device: device
steps:
  - repeat: {times: 5, index: n}
    steps:
      - {use: probe, with: {device: n}}
