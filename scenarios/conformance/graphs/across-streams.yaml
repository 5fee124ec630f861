description: A stream joins a capture through an event, and must be joined back before the capture ends.
tags: [conformance, graphs, errors]
matrix:
  mistake: [none, unjoined, unmatched, merge, isolation]

streams: [s, other]
events: [fork, join]
kernels:
  empty: {builtin: empty}

steps:
  - {record: {event: join, stream: other}, when: mistake == "isolation"}
  - {begin_capture: other, when: mistake == "merge"}
  - begin_capture: s
  - record: {event: fork, stream: s}
  - when: mistake == "merge"
    steps:
      - {wait_event: {stream: other, event: fork}, expect: {hip: success, otherwise: stream_capture_merge}}
      - {end_capture: other, expect: {hip: success, otherwise: stream_capture_invalidated}}
      - {end_capture: s, expect: {hip: success, otherwise: stream_capture_invalidated}}
  - when: mistake == "isolation"
    steps:
      - {wait_event: {stream: s, event: join}, expect: {hip: success, otherwise: stream_capture_isolation}}
      - {end_capture: s, expect: {hip: success, otherwise: stream_capture_invalidated}}
  - when: mistake != "merge" and mistake != "isolation"
    steps:
      - wait_event: {stream: other, event: fork}
      - {capture_status: other, save: state}
      - assert: state == "active"
      - launch: {kernel: empty, stream: other}
      - {end_capture: other, expect: stream_capture_unmatched, when: mistake == "unmatched"}
      - end_capture: s
        when: mistake == "unmatched"
        expect: {hip: stream_capture_unjoined, otherwise: stream_capture_invalidated}
      - {end_capture: s, expect: stream_capture_unjoined, when: mistake == "unjoined"}
      - when: mistake == "none"
        steps: [record: {event: join, stream: other}, wait_event: {stream: s, event: join}, end_capture: s]
  - {capture_status: other, save: last}
  - assert: (last == "active") == (backend == "hip" and (mistake == "unjoined" or mistake == "unmatched"))
