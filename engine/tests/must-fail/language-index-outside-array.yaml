streams:
  pool: {count: 2}
steps:
  - repeat: {times: 3, index: i}
    steps:
      - sync: pool(i)
