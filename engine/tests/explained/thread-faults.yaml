threads:
  lane: {count: 2, steps: [{sleep: forever}]}
steps:
  - {create_stream: s, new_threads: worker, within: 1s}
  - suspend: worker(len(worker) - 1)
  - resume: worker
  - kill: lane
