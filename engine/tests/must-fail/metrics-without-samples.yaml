description: A metric that measured nothing satisfies no assertion, and a histogram needs none to fail.
matrix:
  needed_jobs: [1, 0]
counters: [jobs]
steps:
  - {sleep: 1ms, measure: latency, when: jobs >= needed_jobs}
assert:
  - rate(jobs) >= 0
