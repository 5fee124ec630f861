# From the bug report pytorch/pytorch#15734.
description: In the child of a fork that follows init, the runtime gives a prompt error and does not hang.
tags: [processes, startup]
timeout: 20s

streams: [s]  # starts the runtime

steps:
  - fork: child
  - when: process == "child"
    steps:
      - alloc: {name: refused, size: 64MiB}  # HIP can cut a small one from a block that the parent took
        expect: error
        within: 5s
      - exit: {via: immediate}  # the stream and the exit handlers are the parent's
  - join: child
  - sync: s  # the parent is unharmed
