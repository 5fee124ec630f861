description: An external wait is refused outside a capture.
tags: [bugs, found, graphs, events]
known_failures:
  - {when: backend == "hip" and runtime_version >= 604 and runtime_version <= 702, verdict: crash, reason: HIP adds a node to a graph that is not there}

streams: [s]
events: [e]

steps:
  - {hipStreamWaitEvent: [s, e, hipEventWaitExternal], expect: {hip6.3: invalid_value, otherwise: illegal_state}}
