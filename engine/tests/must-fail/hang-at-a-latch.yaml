description: A timeout points at the threads that hold the case up, and a hundred of them share a row.
timeout: 1s
latches: [never]
threads:
  waiter:
    count: 100
    steps:
      - wait: never
