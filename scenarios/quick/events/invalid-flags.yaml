# After the hipEventCreateWithFlags tests in ROCm/hip-tests.
description: An event cannot be both interprocess and timed, nor have a flag that does not exist.
tags: [events, errors]

steps:
  - create_event: {name: timed, flags: [interprocess]}
    expect: invalid_value
  - create_event: {name: unknown, flags: [0x08000000]}
    expect: invalid_value
