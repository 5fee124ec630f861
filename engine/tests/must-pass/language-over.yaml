events:
  marks: {count: 2}
steps:
  - repeat: {over: [pinned, mapped, managed], index: kind}
    steps:
      - alloc: {name: buffer, size: 4, memory: "${kind}"}
      - fill: {buffer: buffer, type: i32, value: -5}
      - {read: {buffer: buffer, type: i32}, save: found}
      - print: "${kind} holds ${found}"
      - free: buffer
  - repeat: {over: marks, index: mark}
    steps:
      - record: mark
      - sync: mark
  - {query: marks(1), save: ready}
  - assert: ready
