description: Counts and samples from the warm-up are left out.
warmup: 300ms
counters: [jobs]
routines:
  work:
    params: [amount]
    steps:
      - repeat: amount
        steps:
          - {increment: jobs, measure: latency}
steps:
  - {use: work, with: {amount: 5}}
  - sleep: 1s
  - {use: work, with: {amount: 3}}
assert:
  - jobs == 3 and samples(latency) == 3
  - rate(jobs) > 0
