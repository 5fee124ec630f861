# From the bug report ROCm/hip#3367.
description: Destroying streams of mixed priorities does not hang.
tags: [streams]
stall: 10s

# Declared streams are created in this order.
streams:
  slow: {priority: low}
  usual: {count: 4, priority: normal}
  urgent: {count: 4, priority: high}

steps:
  - destroy: slow
  - repeat: {over: usual, index: s}
    steps:
      - destroy: s
  - repeat: {over: urgent, index: s}
    steps:
      - destroy: s
