description: Each step gives another status on HIP 6.3 than on 7.2.
steps:
  - {pointer_attribute: {buffer: null}, expect: any}
  - {limit: 99, expect: any}
  - {free: {buffer: null, stream: default}, expect: any}
