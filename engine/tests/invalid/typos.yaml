strems: [t]
streams: [upload]
events: [done]
steps:
  - print: nothing runs, not even this
  - synk: upload
  - sync: uplaod
  - record: {event: done, straem: upload}
  - {query: done, expect: not_redy}
  - create_event: {name: e, flags: [disable_timng]}
  - alloc: {name: b, size: 4, memory: Pinned}
  - assert: mim(1, 2) == 1
  - Sync: upload
