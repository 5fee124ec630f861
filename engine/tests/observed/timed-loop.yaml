description: A loop whose number of passes depends on timing.
streams: [s]
steps:
  - repeat: {for: 50ms}
    steps:
      - {callback: {stream: s}, steps: [], expect: any}
      - sync: s
