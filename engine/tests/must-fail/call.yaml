matrix:
  fault: [status, errno, symbol, stall]
stall: 200ms

steps:
  - {call: {function: cudaSetDevice, args: [{i32: 99}]}, when: fault == "status"}
  - {call: {function: close, library: c, args: [{i32: -1}], returns: errno}, when: fault == "errno"}
  - {call: {function: getpdi, library: c, returns: i32}, when: fault == "symbol"}
  - {call: {function: pause, library: c, returns: void}, when: fault == "stall"}

# Not on Windows: it calls glibc.
