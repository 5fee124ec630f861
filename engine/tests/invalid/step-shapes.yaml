streams: [s]
events: [e]
steps:
  - sync: s
    query: s
  - record: e
    stream: s
  - record: {event: e, expect: success}
  - {sleep: 1ms, expect: success}
  - {sync: s, save: done}
  - when: true
  - record
  - sync s
  - sync_device: 1
  - repeat: 3
  - {repeat: {index: n}, steps: []}
  - {process_info: rss}
  - record: {event:e}
