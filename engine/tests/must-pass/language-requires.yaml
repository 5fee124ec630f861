matrix:
  gpus: [2, 3]
requires: [gpus > 0, devices >= gpus]
params: {spare: devices - gpus}
threads:
  worker:
    count: 1 + 2 * spare  # negative in the case that is skipped
    steps:
      - print: ran
