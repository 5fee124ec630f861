description: Threads launch an empty kernel, each on its own stream. The first round is a warm-up.
params: {launchers: 1, launches: 1000}
barriers: [edge]
kernels:
  empty: {builtin: empty, via: registered}

threads:
  launcher:
    count: launchers
    streams:
      s: {flags: [non_blocking]}
    steps:
      - repeat: {times: 2, index: round}
        steps:
          - repeat: if(round == 0, launches / 8, launches)
            steps:
              - launch: {kernel: empty, stream: s}
          - sync: s
          - barrier: edge

steps:
  - barrier: edge
  - {barrier: edge, measure: unit}
