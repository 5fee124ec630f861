name: streams-blocking
description: Behind a held stream, the three syncs block. The other stream and event ops return.
tags: [conformance, streams, events, blocking]
extends: ../shared.yaml
stall: 10s

streams: [s, other]
events: [e]

steps:
  - {use: hold_until_blocked, with: {stream: s}}
  - sync: s
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - sync_device
  - use: has_blocked

  - {use: hold_until_blocked, with: {stream: s}}
  - record: {event: e, stream: s}
  - sync: e
  - use: has_blocked

  - hold: {gate: g, stream: s}
  - record: {event: e, stream: s}
  - wait_event: {stream: other, event: e}
  - {callback: {stream: s}, steps: []}
  - {query: e, expect: not_ready}
  - create_event: another
  - destroy: another
  - destroy: e
  - {query: s, expect: not_ready}
  - {start: watcher, when: backend == "hip"}  # where destroying a stream waits for it
  - destroy: s
  - {release: g, when: backend != "hip"}
  - sync_device
