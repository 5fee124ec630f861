description: A histogram whose samples all fall in the warm-up has measured nothing.
warmup: 3600s
steps:
  - {sleep: 0s, measure: naps}
