# What a scenario needs in order to show that a call blocks. It takes this over with `extends`.
gates: [g]
counters: [holds, releases]
threads: {watcher: {start: manual, steps: [{use: release_when_blocked}]}}
routines:
  # Holds a stream until the main thread has stayed inside a call.
  hold_until_blocked:
    params: [stream]
    steps:
      - hold: {gate: g, stream: stream}
      - increment: holds
      - start: watcher

  release_when_blocked:
    - wait_inside: main
    - increment: releases
    - release: g

  # Fails if the call before it returned while the stream was held.
  has_blocked:
    - assert: releases == holds
    - join: watcher

  # The same pair, for a call that blocks on some runtimes and must return on the others.
  hold:
    params: [stream, blocks]
    steps:
      - {use: hold_until_blocked, with: {stream: stream}, when: blocks}
      - {hold: {gate: g, stream: stream}, when: not blocks}
  let_go:
    params: [stream, blocks]
    steps:
      - {use: has_blocked, when: blocks}
      - {steps: [{query: stream, expect: not_ready}, release: g, sync: stream], when: not blocks}
