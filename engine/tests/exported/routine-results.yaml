description: What a routine returns is copied to its caller's name.
handles: {shared: {kind: stream}, pool: {kind: event, count: 2}}
routines:
  new_stream:
    steps: [create_stream: made]
    returns: made
  new_event:
    steps: [create_event: made]
    returns: made
  second_half:
    params: [bytes]
    steps:
      - alloc: {name: whole, size: bytes, memory: pinned}
      - fill: {buffer: whole, value: element}
    returns: [whole, whole + bytes / 2, bytes / 2]
  swapped: {params: [x, y], steps: [], returns: [y, x]}
  standard: {steps: [], returns: per_thread}
  status:
    steps: [{hipSetDevice: [99], save_status: got}]
    returns: got
steps:
  - {use: new_stream, save: first}
  - {use: new_stream, save: shared}
  - assert: first != shared and shared != null
  - {use: swapped, with: {x: first, y: shared}, save: [first, other]}
  - assert: first == shared and other != shared
  - repeat: {times: 2, index: n}
    steps: [{use: new_event, save: pool(n)}, record: {event: pool(n), stream: first}]
  - assert: pool(0) != pool(1)
  - {use: second_half, with: {bytes: 8}, save: [all, half, skipped]}
  - check: {buffer: half, equals: element + skipped}
  - assert: len(half) == 4 and len(all) == 8
  - let: {a: 1, b: 2}
  - {use: swapped, with: {x: a, y: b}, save: [a, b]}
  - assert: a == 2 and b == 1
  - let: {left: first == other}
  - {use: swapped, with: {x: first, y: other}, save: [first, other]}
  - assert: other == shared and first != shared and not left
  - {use: standard, save: own}
  - sync: own
  - {use: status, save: answer}
  - assert: answer == invalid_device
  - free: all
  - destroy: first
  - destroy: other
