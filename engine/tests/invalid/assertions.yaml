threads:
  lane: {steps: []}
steps:
  - {leak_check: {times: 100}, steps: []}
  - {leak_check: {times: 4, fds: 0}, steps: []}
  - {leak_check: {times: 100, fds: 0}, steps: [], expect: any}
  - wait_inside: lanes
  - wait_inside: {threads: lane, op: sleep}
