description: A thread that ends without coming to the barrier fails the one that waits there.
barriers: [meet]
threads:
  lane:
    count: 2
    steps:
      - {barrier: meet, when: thread == 0}
      - sleep: 20ms
