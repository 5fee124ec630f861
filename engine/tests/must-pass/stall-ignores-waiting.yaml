description: Sleeps and barriers are not runtime calls, so they may take longer than the stall limit.
barriers: [met]
threads:
  lane:
    count: 2
    stall: 100ms
    steps:
      - sleep: thread * 300ms
      - barrier: met
