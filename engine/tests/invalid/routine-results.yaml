routines:
  silent: [sync_device]
  pair: {steps: [], returns: [1, 2]}
  whole: {steps: [hipGetDeviceProperties: [p, 0]], returns: p}
  misspelt: {steps: [create_stream: made], returns: mode}
steps:
  - {use: silent, save: a}
  - {use: pair, save: b}
  - {use: whole, save: c}
  - {use: misspelt, save: [d]}
  - print: "${a} ${b} ${c} ${d}"
