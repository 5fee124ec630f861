# Routines for a file that captures stream `s` again and again.
routines:
  # Each ends the capture, and begins the next.
  survived:
    - end_capture: s
    - begin_capture: s
  spoiled:
    - {end_capture: s, expect: stream_capture_invalidated}
    - begin_capture: s
  spoiled_unless:
    params: [survives]
    steps:
      - {use: survived, when: survives}
      - {use: spoiled, when: not survives}
