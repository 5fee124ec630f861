gates: [shut]
counters: [corrupt]
streams: [s]
routines:
  judge: [{callback: {stream: s}, steps: [assert: true]}]
steps:
  - repeat: {times: 2, index: pass}
    steps:
      - {hold: {gate: shut, stream: s, via: callback}, when: pass == 1}
      - use: judge
      - {sync: s, when: pass == 0}
  - {callback: {stream: s}, steps: [assert: 1 == 2]}
  - {callback: {stream: s}, steps: [{increment: corrupt, when: pid > 0}]}
  - {callback: {stream: s}, steps: [print: it judges nothing]}
  - exit: {via: immediate}
assert: corrupt == 0
