description: Bytes per second of one copy after another, by direction, size and kind of host memory.
tags: [perf, memory]
params: {settle: 100ms, duration: 1s}
matrix:
  direction: [upload, download]
  memory: [pinned, pageable]
  kibibytes: [4, 1024, 65536]
warmup: settle
timeout: settle + duration + 60s

counters:
  copied: {unit: bytes}
streams: [s]
buffers:
  host: {size: kibibytes * 1KiB, memory: "${memory}"}
  dev: {size: kibibytes * 1KiB}

setup:
  - fill: {buffer: host, value: 1}  # so that its pages exist

steps:
  - repeat: {for: settle + duration}
    steps:
      - measure: copy
        steps:
          - {memcpy: {to: dev, from: host, stream: s}, when: direction == "upload"}
          - {memcpy: {to: host, from: dev, stream: s}, when: direction == "download"}
          - sync: s
      - increment: {counter: copied, by: kibibytes * 1KiB}

assert: rate(copied) > 0
