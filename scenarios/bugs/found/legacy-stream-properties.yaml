description: The legacy stream can be asked about, as any other stream can.
tags: [bugs, found, streams]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: crash, reason: These functions take the legacy stream's number for an address}
matrix: {property: [flags, priority, device]}

steps:
  - {when: property == "flags", hipStreamGetFlags: [legacy, flags]}
  - {when: property == "priority", hipStreamGetPriority: [legacy, priority]}
  - {when: property == "device", hipStreamGetDevice: [legacy, ordinal]}
