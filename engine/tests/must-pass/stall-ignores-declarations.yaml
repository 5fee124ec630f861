description: A runtime starts up while declared resources are created, so that may take longer than the stall limit.
gates: [g]
streams: [s]
setup:
  - hold: {gate: g, stream: s}
threads:
  loader:
    start: manual
    stall: 500ms
    kernels:
      empty: {builtin: empty}  # loading waits for the held stream
    steps:
      - sync: s
  opener:
    steps:
      - sleep: 1s
      - release: g
steps:
  - start: loader
