description: Wherever a kill finds threads that use barriers, or start and join a group, those still work afterwards.
barriers:
  pair: {parties: 2}
threads:
  racer:
    count: 4
    start: manual
    steps:
      - repeat: {for: forever}
        steps: [{barrier: pair}]
  churn: {count: 8, steps: []}
  starter:
    start: manual
    steps:
      - repeat: {for: forever}
        steps: [{join: churn}, {start: churn}]
steps:
  - repeat: {times: 100, index: round}
    steps:
      - start: racer
      - start: starter
      - sleep: noise(round) % 300 * 1us
      - kill: racer
      - kill: starter
      - join: racer
      - join: starter
      - join: churn

# Not on Windows: Wine itself can deadlock when a busy thread is killed.
