description: Which polls have a fixed answer.
streams: [s, other]
events: [e, later]
gates: [g]
buffers:
  dev: {size: 4KiB}
steps:
  - {query: s, expect: any}
  - hold: {gate: g, stream: s, via: callback}
  - record: {event: e, stream: s}
  - wait_event: {event: e, stream: other}
  - record: {event: later, stream: other}
  # The gate is ahead of all of these.
  - {query: s, expect: any}
  - {query: e, expect: any}
  - {query: other, expect: any}
  - {hipEventElapsedTime: [ms, e, later], expect: any}
  - {last_error: , expect: any}
  - release: g
  # Nothing fixes these.
  - {query: e, expect: any}
  - {last_error: , expect: any}
  - {last_error: , expect: any}
  - sync: later
  # That sync covers the events. A stream needs one of its own.
  - {query: e, expect: any}
  - {hipEventElapsedTime: [ms, e, later], expect: any}
  - {query: s, expect: any}
  - sync: s
  - {query: s, expect: any}
  - memset: {buffer: dev, value: 1, stream: s}
  - {query: s, expect: any}
  - sync_device
  - {query: s, expect: any}
  # A hold that is captured holds nothing.
  - begin_capture: s
  - hold: {gate: g, stream: s, via: callback}
  - end_capture: {stream: s, name: graph}
  - sync: s
  - {query: s, expect: any}
  # The default stream answers for the blocking ones.
  - memset: {buffer: dev, value: 1, stream: s}
  - {query: default, expect: any}
  - sync: default
  - {query: default, expect: any}
  - {query: s, expect: any}
