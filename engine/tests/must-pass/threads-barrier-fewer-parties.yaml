description: A barrier for two opens for any two, and a third member that leaves does not break it.
counters: [passed]
barriers:
  pair: {parties: 2}
threads:
  lane:
    count: 3
    steps:
      - when: thread > 0
        steps:
          - repeat: 50
            steps:
              - barrier: pair
              - increment: passed
assert:
  - passed == 100
