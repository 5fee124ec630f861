# After the hipGetLastError tests in ROCm/hip-tests.
description: A thread's last error is its own, and reading it clears it.
tags: [errors, threads]

latches: [failed, main_has_looked]

threads:
  culprit:
    steps:
      - alloc: {size: 1, out: null}
        expect: invalid_value
      - raise: failed
      - wait: main_has_looked
      - {last_error: , expect: invalid_value}
      - {last_error: , expect: success}

steps:
  - wait: failed
  - {last_error: , expect: success}
  - raise: main_has_looked
