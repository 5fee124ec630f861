streams: [s]
threads:
  lane: {count: 2, steps: []}
steps:
  - {create_stream: t, new_threads: worker}
  - kill: wroker
  - kill: s
  - suspend: lane(2)
  - suspend: worker(0, 1)
  - join: worker
  - assert: worker == 1
  - {sync: missing, new_threads: excused}
  - resume: excused
  - {sync: s, new_threads: lane}
