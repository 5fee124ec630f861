description: A hang shows which threads are suspended or killed, the runtime's among them.
timeout: 2s
counters: [asleep]
threads:
  lane: {count: 4, steps: [{increment: asleep}, {sleep: forever}]}
setup:
  - init
steps:
  - {create_stream: s, new_threads: worker}
  - {create_stream: t, new_threads: other}
  - {create_stream: u, new_threads: spared}
  - wait: asleep == 4
  - sleep: 100ms
  - suspend: lane(0)
  - kill: lane(1)
  - suspend: worker
  - kill: other
  - suspend: spared
  - resume: spared
  - {callback: {stream: s}, steps: []}
  - sync: s
