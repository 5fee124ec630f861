steps:
  - {create_stream: s, when: backend == "hip"}
  - sync: s
