description: A forked child has observations of its own.
steps:
  - call: {function: abs, library: c, args: [{i32: -1}], returns: void}
  - fork: twin
  - call: {function: abs, library: c, args: [{i32: -1}], returns: void}
  - {call: {function: getpid, library: c, returns: i32}, save: own}
  - {join: twin, when: process == 'main'}
