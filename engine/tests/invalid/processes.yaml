latches: [stop]
barriers: [ready]
streams: [s]
signals: {SIGKILL: stop, SIGINT: {restart: false}, SIGTREM: stop}
routines:
  idle: {steps: []}
  use_stream: {params: [stream], steps: [{sync: stream}]}
  use_parents: {steps: [{sync: s}, {barrier: ready}]}
setup:
  - fork: main
  - fork: child
  - join: {process: child, exit: {code: 1}}
  - join: child
  - signal: {process: child, signal: SIGINT, every: 1ms}
  - signal: {process: 1, signal: SIGINT}
  - spawn: {name: a, routine: use_stream, with: {stream: s}}
  - spawn: {name: b, routine: use_parents}
  - spawn: {name: c, routine: idle, count: 257}
  - exit: 256
threads:
  lane: {steps: [{fork: inside}]}
steps:
  - fork: late
  - join: {group: lane, exit: {code: 1}}
