description: A loop of queries on an event that has finished. The first round is a warm-up.
params: {queries: 1000}
streams: [s]
events: [e]
steps:
  - record: {event: e, stream: s}
  - sync: e
  - {repeat: queries / 8, steps: [query: e]}
  - {repeat: queries, steps: [query: e], measure: unit}
