latches: [stop]
counters: [ticks]
signals: {SIGINT: stop, SIGALRM: {counter: ticks, restart: false}}
routines:
  work: {params: [size], steps: [{alloc: {name: data, size: size}}, {sync: own}, {exit: 3}]}
steps:
  - fork: twin
  - signal: {signal: SIGALRM, every: 1ms, thread: main}
  - spawn: {name: fresh, routine: work, count: 2, with: {size: pid}, env: {LEVEL: 4}, streams: [own]}
  - join: {process: fresh, exit: {code: 3}}
  - signal: {signal: SIGALRM, every: 0s}
  - {signal: {process: twin, signal: SIGINT}, when: process == "main"}
  - {at_exit: , steps: [sync_device]}
