description: Wherever a kill finds threads that use the engine's barriers, those and the group still work afterwards.
barriers:
  pair: {parties: 2}
threads:
  racer:
    count: 4
    start: manual
    steps:
      - repeat: {for: forever}
        steps: [{barrier: pair}]
steps:
  - repeat: {times: 50, index: round}
    steps:
      - start: racer
      - sleep: noise(round) % 300 * 1us
      - kill: racer
      - join: racer
