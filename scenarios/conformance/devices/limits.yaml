description: A device's limit reads back as at least what was set.
tags: [conformance, devices]

steps:
  - repeat: {over: [stack_size, malloc_heap_size], index: name}
    steps:
      - {limit: "${name}", save: usual}
      - set_limit: {name: "${name}", value: 2 * usual}
      - {limit: "${name}", save: raised}
      - assert: [usual > 0, raised >= 2 * usual]
  - {limit: printf_fifo_size, expect: {hip: unsupported_limit}}
  - {limit: 99, expect: {hip7: unsupported_limit, otherwise: invalid_value}}
  - {set_limit: {name: 99, value: 1}, expect: {hip7: unsupported_limit, otherwise: invalid_value}}
  - {set_limit: {name: stack_size, value: 1PiB}, expect: invalid_value}
  - {limit: {name: stack_size, out: null}, expect: invalid_value}
