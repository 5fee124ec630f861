# CUDA gives streams no worker, so this is its counterpart of reference/killed-worker-thread.yaml.
description: With the thread that runs host functions stopped, later work stays pending and the process still exits.
tags: [faults, exit, callbacks]
matrix:
  fate: [suspended, killed]
timeout: 20s

counters: [calls]

steps:
  - set_device: 0
  - create_stream: s
  - create_event: {name: e, flags: [disable_timing]}
  - new_threads: caller
    steps:
      - {callback: {stream: s}, steps: [{increment: calls}]}
      - sync: s
  - skip: this runtime starts no thread for its first host function
    when: len(caller) == 0
  - assert: len(caller) == 1
  - sleep: 100ms  # let it go idle, so that it is not stopped holding a lock
  - suspend: caller
  - {callback: {stream: s}, steps: [{increment: calls}]}
  - record: {event: e, stream: s}
  - {kill: caller, when: fate == "killed"}
  - sleep: 200ms
  - {query: e, expect: not_ready}

assert:
  - calls == 1
