description: Joining a group that never ran is no success.
threads:
  lane:
    start: manual
    steps:
      - print: never
steps:
  - join: lane
  - start: lane
