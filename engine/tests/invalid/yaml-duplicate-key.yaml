steps:
  - sync: default
    sync: per_thread
