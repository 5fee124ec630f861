# Recorded from `app` on simulated hip 7.2. It was interrupted by SIGTERM.
steps:
  - callback: {stream: default}
    steps:
      - sleep: forever  # never returned
  - hipDeviceSynchronize  # never returned
