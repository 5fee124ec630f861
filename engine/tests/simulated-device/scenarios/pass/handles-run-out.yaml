description: Handles cannot take more than the GPU's 8 GiB.
params: {size: 5GiB}

steps:
  - call:
      function: hipMemCreate
      args: [{out: u64, save: first}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
  - call:
      function: hipMemCreate
      args: [{out: u64, save: second}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
    expect: out_of_memory
  - call: {function: hipMemRelease, args: [{u64: first}]}
  - call:
      function: hipMemCreate
      args: [{out: u64, save: third}, {u64: size}, {ref: {struct: [{i32: 1}, {i32: 0}, {i32: 1}, {i32: 0}, null, {u64: 0}]}}, {u64: 0}]
