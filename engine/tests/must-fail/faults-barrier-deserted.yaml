description: A killed thread will not come to its barrier.
barriers: [meet]
threads:
  victim: {steps: [{sleep: forever}, {barrier: meet}]}
steps:
  - kill: victim
  - barrier: meet
