description: After an inner loop, a failure names the outer loop's pass.
steps:
  - repeat: {times: 5, index: n}
    steps:
      - repeat: 10
        steps:
          - sleep: 0s
      - assert: n < 3
