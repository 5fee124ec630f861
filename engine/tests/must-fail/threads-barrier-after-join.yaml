description: A group that cannot start again has left its barrier for good.
barriers: [meet]
threads:
  partner:
    steps:
      - barrier: meet
steps:
  - barrier: meet
  - join: partner
  - barrier: meet
