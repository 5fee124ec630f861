description: A failure inside a callback is reported at its own line.
streams: [s]
steps:
  - let: {answer: 41}
  - callback: {stream: s}
    steps:
      - assert: answer == 42
  - sync: s
  - print: never
