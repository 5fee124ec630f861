description: A loop that judges nothing, and reads another value in each pass.
params: {passes: 1000}
buffers:
  dev: {size: 4}
  host: {size: 4, memory: pinned}
steps:
  - repeat: {times: passes, index: n}
    steps:
      - fill: {buffer: host, type: i32, value: n}
      - memcpy: {to: dev, from: host}
      - memcpy: {to: host, from: dev}
      - {read: {buffer: host, type: i32}, save: value} # value
      - sync: default
      - {query: default, expect: any} # poll
