buffers: {h: {size: 4, memory: pinned}}
steps:
  - {at_exit: , steps: [assert: false]}
  - exit: {via: immediate}
  - check: {buffer: h, equals: 7}
