steps:
  - alloc: {name: b, size: 1, memory: ${kind}}
