description: The child of a fork gets what is left of its parent's block of device memory, and no more.
buffers:
  small: {size: 4KiB}

steps:
  - fork: child
  - when: process == "child"
    steps:
      - alloc: {size: 4KiB}
      - {alloc: {size: 2MiB}, expect: out_of_memory}
      - exit: {via: immediate}
  - join: child
