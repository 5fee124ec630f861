description: Threads order each other. Each step marked `needed` can be taken out to make a mistake.
barriers: [filled]
latches: [recorded, consumed]
counters: [parts]
events: [uploaded]
buffers:
  host: {size: 64, memory: pinned}
  dev: {size: 64}
  back: {size: 64, memory: pinned}
  slices: {size: 64, memory: pinned}

threads:
  uploader:
    streams: [s]
    steps:
      - barrier: filled  # needed
      - memcpy: {to: dev, from: host, stream: s}
      - record: {event: uploaded, stream: s}  # needed
      - raise: recorded
  downloader:
    streams: [s]
    steps:
      - wait: recorded  # needed
      - wait_event: {stream: s, event: uploaded}  # needed
      - memcpy: {to: back, from: dev, stream: s}
      - sync: s  # needed
      - raise: consumed
  filler:
    count: 4
    steps:
      - fill: {buffer: slices + 16 * thread, value: 1, count: 16}
      - increment: parts
  late:
    start: manual
    steps:
      - fill: {buffer: back, value: 0}

steps:
  - fill: {buffer: host, value: 7}
  - barrier: filled  # needed
  - wait: parts == 4  # needed
  - check: {buffer: slices, equals: 1}
  - wait: consumed  # needed
  - check: {buffer: back, equals: 7}
  - start: late
  - join: late  # needed
  - check: {buffer: back, equals: 0}
