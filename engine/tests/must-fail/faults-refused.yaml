description: A fault that cannot do what it says fails at its step.
matrix:
  mistake: [empty, index, ended, killed, unstarted, twice, running, itself, callback]
threads:
  brief: {steps: []}
  idle: {count: 2, detach: true, steps: [{sleep: forever}]}
  late: {start: manual, steps: [{suspend: late, when: mistake == "itself"}]}
setup:
  - init
steps:
  - {sync_device: , new_threads: none}
  - {create_stream: s, new_threads: worker}
  - join: brief
  - {when: mistake == "empty", steps: [{suspend: none}]}
  - {when: mistake == "index", steps: [{kill: worker(1)}]}
  - {when: mistake == "ended", steps: [{kill: brief}]}
  - {when: mistake == "killed", steps: [{kill: worker}, {resume: worker}]}
  - {when: mistake == "unstarted", steps: [{kill: late}]}
  - {when: mistake == "twice", steps: [{suspend: idle(1)}, {suspend: idle}]}
  - {when: mistake == "running", steps: [{resume: idle(0)}]}
  - {when: mistake == "callback", callback: {stream: s}, steps: [{kill: worker}]}
  - sync: s
  - start: late
