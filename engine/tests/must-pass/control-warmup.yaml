description: Samples from before the end of the warm-up are left out, so the report shows one.
warmup: 50ms
setup:
  - {sleep: 0s, measure: naps}
steps:
  - sleep: 50ms
  - {sleep: 0s, measure: naps}
