steps:
  - record: {event: e, stream: pool[1]}
