# Not on Windows: it commits every buffer in full.
description: 50,000 buffers leave room for threads and a block's stacks, and take no pages while nothing touches them.
timeout: 60s
kernels:
  meet: {code: '__global__ void meet(int* data) { __syncthreads(); *data = 1; }'}
setup:
  - {process_info: rss, save: before}
  # The system cannot join the mappings of neighbours that are of different kinds.
  - repeat: 25_000
    steps:
      - alloc: {name: data, size: 1000}
      - alloc: {name: pinned, size: 1000, memory: pinned}
  - {process_info: rss, save: after}
  - assert: after - before < 50_000 * 1KiB
threads:
  lane:
    count: 3
    streams: [s]
    steps:
      - launch: {kernel: meet, block: 1024, stream: s, args: [data]}
      - sync: s
