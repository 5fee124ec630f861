description: The threads of scenarios/reference/module-load-threads.yaml, timed from start to join with the runtime up.
params: {loaders: 128, launches: 110, spin: 1, rounds: 1}
barriers:
  loaded: {spin: spin == 1}

threads:
  loader:
    start: manual
    count: loaders
    streams: [s]
    kernels:
      empty: {builtin: empty, via: file}
    steps:
      - barrier: loaded
      - repeat: launches
        steps:
          - launch: {kernel: empty, stream: s}

steps:
  - sync_device
  - repeat: rounds
    steps:
      - measure: unit
        steps: [start: loader, join: loader]
