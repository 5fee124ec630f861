routines:
  forever:
    steps: [{use: forever}]
  upload:
    params: [target]
    steps:
      - let: {local: 1}
  unused:
    steps:
      - synk: default
steps:
  - use: forever
  - use: uplaod
  - use: upload
  - {use: upload, with: {target: 1, extra: 2}}
  - {use: upload, with: {target: 1}}
  - assert: local == 1
