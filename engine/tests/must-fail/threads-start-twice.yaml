description: A group must be joined before it is started again.
threads:
  lane:
    start: manual
    steps:
      - sleep: forever
steps:
  - start: lane
  - start: lane
