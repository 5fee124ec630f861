description: Only a relaxed capture may be ended by another thread than the one that began it.
tags: [conformance, graphs, threads]
matrix:
  mode: [global, thread_local, relaxed]

streams: [s]

setup:
  - begin_capture: {stream: s, mode: "${mode}"}

threads:
  other:
    steps:
      - {end_capture: s, when: mode == "relaxed"}
      - {end_capture: s, when: mode != "relaxed", expect: stream_capture_wrong_thread}

teardown:
  # CUDA ends the capture even as it refuses the other thread.
  - {end_capture: s, when: mode != "relaxed", expect: {hip: success, otherwise: illegal_state}}
  - {end_capture: s, when: mode == "relaxed", expect: illegal_state}
