description: What each event call costs, with timing on and off.
tags: [perf, events]
params: {settle: 100ms, duration: 1s}
matrix:
  flags: [default, disable_timing]
warmup: settle
timeout: settle + duration + 60s

streams: [s, other]

steps:
  - repeat: {for: settle + duration}
    steps:
      - {create_event: {name: e, flags: "${flags}"}, measure: create}
      - {record: {event: e, stream: s}, measure: record}
      - {wait_event: {stream: other, event: e}, measure: wait}
      - {sync: e, measure: sync}
      - {query: e, measure: query}
      - sync: other
      - {destroy: e, measure: destroy}
