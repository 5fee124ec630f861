description: Loops, failed calls and callbacks leave names as the scenario does.
counters: [zero]
streams: [s]
buffers: {dev: {size: 4}}
steps:
  - repeat: {times: zero + 3, index: last}
    steps: [{let: {seen: last}}]
  - print: ${seen}
  # The count and the time limit are read once.
  - let: {passes: zero + 2, limit: (zero + 60) * 1s}
  - repeat: passes
    steps: [{let: {passes: passes + 1}}, {print: "${passes}"}]
  - {let: {limit: 0s}, within: limit}

  - {attribute: {name: warp_size}, save: size}
  - {attribute: {name: warp_size, device: 99}, save: size, expect: error}
  - print: ${size}

  - repeat: {times: 2, index: round}
    steps: [{callback: {stream: s}, steps: [{print: "round ${round} of ${passes}"}]}]
  - let: {passes: 0}
  - sync: s
  # A callback's values are freed once it has run. HIP 6.3 itself grows while a stream gets only callbacks.
  - leak_check: {times: 2000, warmup: 3000, rss: 16}
    steps:
      - {callback: {stream: s}, steps: [{assert: passes == 0}]}
      - memset: {buffer: dev, value: 0, stream: s}
      - sync: s
