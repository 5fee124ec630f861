description: No thread leaves a round of a barrier before all have done that round's work.
matrix:
  spin: [false, true]
params:
  rounds: if(spin, 5, 200)
counters: [arrivals]
barriers:
  worked: {spin: spin}
  looked: {spin: spin}
threads:
  lane:
    count: 3
    steps:
      - repeat: {times: rounds, index: round}
        steps:
          - increment: arrivals
          - barrier: worked
          - assert: arrivals == 3 * (round + 1)
          - barrier: looked
assert:
  - arrivals == 3 * rounds
