description: The process ends while a detached thread sleeps for ever.
latches: [running]
threads:
  idler:
    detach: true
    steps:
      - raise: running
      - sleep: forever
steps:
  - wait: running
