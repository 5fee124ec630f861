description: One thread orders its streams. Each step marked `needed` can be taken out to make a mistake.
streams:
  up: {flags: non_blocking}
  work: {flags: non_blocking}
  down: {flags: non_blocking}
  blocking: {}
events: [uploaded, computed, downloaded]
buffers:
  source: {size: 1KiB, memory: pinned}
  result: {size: 1KiB, memory: pinned}
  plain: {size: 1KiB, memory: pageable}
  dev: {size: 1KiB}
kernels:
  affine: {builtin: affine}

steps:
  - fill: {buffer: source, type: f32, value: element}
  - memcpy: {to: dev, from: source, stream: up}
  - record: {event: uploaded, stream: up}  # needed
  - wait_event: {stream: work, event: uploaded}  # needed
  - launch: {kernel: affine, block: 256, stream: work, args: [dev, 256]}
  - record: {event: computed, stream: work}  # needed
  - wait_event: {stream: down, event: computed}  # needed
  - memcpy: {to: result, from: dev, stream: down}
  - record: {event: downloaded, stream: down}  # needed
  - sync: downloaded  # needed
  - check: {buffer: result, type: f32, equals: 2 * element + 1}

  # The default stream orders itself against a blocking stream, and against no other.
  - memset: {buffer: dev, value: 1, stream: blocking}
  - memset: {buffer: dev, value: 2}
  - sync: default  # needed
  - memcpy: {to: result, from: dev, stream: down}
  - sync: down  # needed
  - check: {buffer: result, equals: 2}

  # Its source is free at once, but the upload may still be under way.
  - memcpy: {to: dev, from: plain}
  - fill: {buffer: plain, value: 3}
  - sync_device  # needed
  - memset: {buffer: dev, value: 4, size: 512, stream: up}
  - launch: {kernel: affine, block: 128, stream: work, args: [dev + 512, 128]}
