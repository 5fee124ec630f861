matrix: {wanted: [invalid_device]}
streams: [s]
gates: [g]
routines:
  same: {params: {got: 0, as: {text: success}}, steps: [assert: got == as]}
steps:
  - hold: {gate: g, stream: s, via: callback}
  - {query: s, save: done, save_status: held}
  - print: "held: ${held}, ${done}"
  - assert: held == not_ready and hipErrorNotReady == held and held == CUDA_ERROR_NOT_READY and held == 600
  - assert: held == error and held != success and held != "invalid_value"
  - {release: g, when: held == not_ready}
  - repeat: {until: status != not_ready}
    steps: [{hipStreamQuery: s, save_status: status}]
  - assert: status != error and status != held
  - {use: same, with: {got: status}}
  # The step reads the name before it takes it over.
  - let: {device: 99}
  - {set_device: device, save_status: device}
  - assert: device == wanted and device == if(backend == "cpu", invalid_device, success)
  - {hipGetErrorName: device, save: name}
  - let: {first: "if(done, success, device)"}
  - print: "${first} is ${name}, ${hex(first)}"
  - {call: {function: cudaSetDevice, args: [{i32: 99}]}, expect: error, save_status: called}
  - assert: called == first
