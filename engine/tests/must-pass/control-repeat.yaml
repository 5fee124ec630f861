description: Each limit of a loop ends it, `until` and `for` after at least one pass.
steps:
  - repeat: 0
    steps:
      - print: never
  - repeat: {times: 10, until: n == 2, index: n}
    steps:
      - print: "until, pass ${n}"
  - assert: n == 2
  - repeat: {for: 0s, index: once}
    steps:
      - print: "for, pass ${once}"
  - repeat: {for: forever, times: 2, index: outer}
    within: forever
    steps:
      - repeat: {times: 2, index: inner}
        steps:
          - print: "nested ${outer}.${inner}"
