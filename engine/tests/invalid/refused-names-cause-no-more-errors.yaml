params: {n: 1 +}
buffers:
  dev: {size: 64K}
steps:
  - create_stream: {name: s, flags: [nonblocking]}
  - {query: s, save: ready}
  - let: {twice: 2 * n}
  - memset: {buffer: dev, value: twice, stream: s}
  - assert: ready
