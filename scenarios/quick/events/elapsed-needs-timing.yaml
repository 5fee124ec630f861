# After the hipEventElapsedTime tests in ROCm/hip-tests.
description: An event with timing disabled cannot be either end of an interval.
tags: [events, errors]

streams: [s]
events:
  timed: {flags: [default]}
  untimed: {flags: [disable_timing]}

steps:
  - record: {event: timed, stream: s}
  - record: {event: untimed, stream: s}
  - sync: s
  - {elapsed: {from: timed, to: timed}, expect: success}
  - {elapsed: {from: timed, to: untimed}, expect: invalid_handle}
  - {elapsed: {from: untimed, to: timed}, expect: invalid_handle}
  - {elapsed: {from: untimed, to: untimed}, expect: invalid_handle}
