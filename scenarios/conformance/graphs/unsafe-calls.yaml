description: A capture's mode, and a thread's own, decide whether that thread may allocate or wait meanwhile.
tags: [conformance, graphs, threads]
matrix:
  mode: [global, thread_local, relaxed]
  own_mode: [global, thread_local, relaxed]
params:
  forbids_owner: mode != "relaxed" and own_mode != "relaxed"
  forbids_others: mode == "global" and own_mode == "global"

streams:
  s: {flags: non_blocking}

routines:
  allocate:
    params: [is_forbidden]
    steps:
      - exchange_capture_mode: "${own_mode}"
      - {alloc: {size: 4KiB}, when: not is_forbidden}
      - {alloc: {size: 4KiB}, when: is_forbidden, expect: stream_capture_unsupported}
  end:
    params: [is_spoiled]
    steps:
      - {end_capture: s, when: not is_spoiled}
      - {end_capture: s, when: is_spoiled, expect: stream_capture_invalidated}

threads:
  other: {start: manual, steps: [{use: allocate, with: {is_forbidden: forbids_others}}]}

steps:
  - begin_capture: {stream: s, mode: "${mode}"}
  - start: other
  - join: other
  - {use: end, with: {is_spoiled: forbids_others}}
  - begin_capture: {stream: s, mode: "${mode}"}
  - {use: allocate, with: {is_forbidden: forbids_owner}}
  - {use: end, with: {is_spoiled: forbids_owner}}
