description: A stream reports its flags, and its priority clamped to the device's range. Both callback APIs keep order.
tags: [conformance, streams, callbacks]

counters: [calls]
streams:
  plain: {}
  urgent: {flags: non_blocking, priority: -1000}
  idle: {priority: 1000}

steps:
  - {priority_range: least, save: least}
  - {priority_range: greatest, save: greatest}
  - {stream_priority: plain, save: usual}
  - {stream_priority: urgent, save: highest}
  - {stream_priority: idle, save: lowest}
  - assert: [greatest < least, usual == 0, highest == greatest, lowest == least]
  - {stream_flags: plain, save: none}
  - {stream_flags: urgent, save: non_blocking}
  - assert: [none == 0, non_blocking == 1]
  - {stream_flags: default, expect: {hip: invalid_value}}
  - stream_priority: default
  - {stream_flags: {stream: plain, out: null}, expect: invalid_value}
  - {stream_priority: {stream: plain, out: null}, expect: invalid_value}
  - priority_range: {end: least, out: null}

  - repeat: {times: 3, index: n}
    steps:
      - {callback: {stream: plain}, steps: [assert: calls == 2 * n, increment: calls]}
      - {callback: {stream: plain, via: stream_callback}, steps: [assert: calls == 2 * n + 1, increment: calls]}
  - sync: plain
  - assert: calls == 6
