matrix:
  mistake: [early, at_exit]
buffers:
  declared: {size: 64}
threads:
  user:
    steps:
      - sleep: 50ms
      - {memset: {buffer: made, value: 1}, expect: any, when: mistake == "early"}
steps:
  - alloc: {name: made, size: 64}
  - at_exit:
    when: mistake == "at_exit"
    steps:
      - {memset: {buffer: declared, value: 1}, expect: any}
