description: A saved status prints and compares as in the scenario.
streams: [s]
gates: [g]
steps:
  - hold: {gate: g, stream: s, via: callback}
  - {query: s, save: done, save_status: held}
  - {release: g, when: held == not_ready}
  - repeat: {until: status != hipErrorNotReady}
    steps: [{hipStreamQuery: s, save_status: status}]
  - {attribute: {name: warp_size, device: 99}, save: size, save_status: refused}
  - assert: refused == error and refused != if(done, success, file_invalid_value) and refused != EINVAL
  - {hipGetErrorName: refused, save: name}
  - {alloc: {name: plain, size: 4, memory: pageable}, save_status: made}
  - {free: plain, save_status: freed}
  - {call: {function: close, library: c, args: [{i32: -1}], returns: errno}, save_status: closed}
  - {call: {function: abs, library: c, args: [{i32: 12345}]}, save_status: unnamed}
  - print: ${held} ${done} ${status} ${refused} ${name} ${size} ${made} ${freed} ${closed} ${unnamed}
