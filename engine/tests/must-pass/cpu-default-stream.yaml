description: The default stream and blocking streams wait for each other, and non-blocking streams for neither.
streams:
  blocking: {}
  free: {flags: [non_blocking]}
events: [passed]
gates: [gate]
buffers:
  value: {size: 4, memory: mapped}
kernels:
  set: {builtin: set}
steps:
  - hold: {gate: gate, stream: free}
  - query: default
  - sync: default
  - release: gate
  - sync: free

  - hold: {gate: gate, stream: blocking}
  - launch: {kernel: set, stream: blocking, args: [value, 1, 1]}
  - {query: default, expect: not_ready}
  - query: per_thread
  - launch: {kernel: set, args: [value, 2, 1]}
  - sleep: 10ms  # time for a wrong order to show
  - release: gate
  - sync: default
  - check: {buffer: value, type: i32, equals: 2}

  - hold: {gate: gate, stream: default}
  - query: blocking
  - record: {event: passed, stream: free}
  - sync: passed
  - record: {event: passed, stream: per_thread}
  - sleep: 10ms
  - {query: passed, expect: not_ready}
  - wait_event: {stream: free, event: passed}
  - sleep: 10ms
  - {query: free, expect: not_ready}
  - release: gate
  - sync: free
  - query: passed
