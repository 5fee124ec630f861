streams: [s]
steps:
  - call: {function: f, args: [4]}
  - call: {function: f, args: [{int: 4}]}
  - call: {function: f, args: [{u8: 256}]}
  - call: {function: f, args: [{i32: 4, save: n}]}
  - call: {function: f, args: [{out: device, save: b}]}
  - call: {function: f, args: [{struct: []}, {bytes: null}]}
  - call: {function: {hip: f, cdua: f}}
  - call: {function: f, library: drivr}
  - {call: f, save: result}
  - {call: {function: f, returns: i32}, expect: success}
  - call: {function: f, returns: {i32: 1}}
  - call: {function: f, args: [{f16: 1.5}]}
  - call: {function: f, returns: bf16}
