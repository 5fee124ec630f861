description: A stream writes a word in its turn, and waits for one without blocking the host.
tags: [conformance, streams, blocking]
stall: 10s

streams: [s]
buffers:
  words: {size: 16, memory: mapped}

routines:
  waits:
    params: [type, condition, value, unmet, met]
    steps:
      - fill: {buffer: words, type: "${type}", value: unmet}
      - wait_value: {buffer: words, type: "${type}", value: value, condition: "${condition}", stream: s}
      - write_value: {buffer: words + 8, type: "${type}", value: 99, stream: s}
      - sleep: 5ms
      - {query: s, expect: not_ready}
      - check: {buffer: words + 8, type: "${type}", equals: unmet, count: 1}
      - fill: {buffer: words, type: "${type}", value: met, count: 1}
      - sync: s
      - check: {buffer: words + 8, type: "${type}", equals: 99, count: 1}

steps:
  - repeat: {over: [u32, u64], index: type}
    steps:
      - {use: waits, with: {type: type, condition: {text: at_least}, value: 5, unmet: 4, met: 6}}
      - {use: waits, with: {type: type, condition: {text: equal}, value: 5, unmet: 6, met: 5}}
      - {use: waits, with: {type: type, condition: {text: and}, value: 6, unmet: 1, met: 2}}
  - {use: waits, with: {type: {text: u32}, condition: {text: nor}, value: 1, unmet: 0xFFFFFFFE, met: 0}}
  - {write_value: {buffer: null, value: 1, stream: s}, expect: invalid_value}
  - {wait_value: {buffer: null, value: 1, stream: s}, expect: invalid_value}
  - {wait_value: {buffer: words, value: 0, condition: 9, stream: s}, expect: invalid_value}
