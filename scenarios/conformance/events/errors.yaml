name: events-errors
description: The event ops refuse a bad flag, output or handle, and an interval that cannot be known.
tags: [conformance, events, errors]
timeout: 20s

gates: [g]
streams: [s]
events:
  done: {}
  pending: {}
  unrecorded: {}
  untimed: {flags: disable_timing}

steps:
  - {create_event: {out: null}, expect: invalid_value}
  - {create_event: {flags: blocking_sync, out: null}, expect: invalid_value}
  - {create_event: {flags: 0x80}, expect: invalid_value}
  - {create_event: {flags: interprocess}, expect: invalid_value}  # it needs disable_timing too
  - {record: {event: null, stream: s}, expect: invalid_handle}
  - {query: {event: null}, expect: invalid_handle}
  - {sync: {event: null}, expect: invalid_handle}
  - {destroy: {event: null}, expect: invalid_handle}

  - record: {event: done, stream: s}
  - record: {event: untimed, stream: s}
  - sync: s
  - {elapsed: {from: done, to: done, out: null}, expect: invalid_value}
  - {elapsed: {from: done, to: null}, expect: invalid_handle}
  - {elapsed: {from: done, to: unrecorded}, expect: invalid_handle}
  - {elapsed: {from: done, to: untimed}, expect: invalid_handle}
  - hold: {gate: g, stream: s}
  - record: {event: pending, stream: s}
  - {elapsed: {from: done, to: pending}, expect: not_ready}
  - release: g
  - sync: s
