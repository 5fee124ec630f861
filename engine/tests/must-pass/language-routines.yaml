include: included/counting.yaml
streams:
  pool: {count: 3, flags: [non_blocking], priority: -index}
buffers:
  host: {size: 8, memory: pinned}
routines:
  mark_byte:
    params: {target: , value: 7, stream: default}
    steps:
      - memset: {buffer: target, value: value, size: 1, stream: stream}
      - sync: stream
      - let: {total: 100}  # the routine's own, not its caller's
steps:
  - fill: {buffer: host, value: 0}
  - let: {total: 0}
  - repeat: {times: len(pool), index: i}
    steps:
      - {use: mark_byte, with: {target: host + i, value: i + 1, stream: pool(i)}}
      - let: {total: total + i}
  - {use: mark_byte, with: {target: host + 3}}
  - check: {buffer: host, count: 3, equals: element + 1}
  - check: {buffer: host + 3, equals: "if(element == 0, 7, 0)"}
  - {use: announce, with: {what: {text: total}, number: total}}
