description: Rows of 100 bytes get a pitch of 256, in two dimensions and in three, and fills keep to the rows.
buffers:
  host: {size: 6 * 256, memory: pinned}

routines:
  holds_six_rows:
    params: [dev]
    steps:
      - memcpy: {to: host, from: dev}
      - check: {buffer: host, equals: "if(element % 256 < 100, 7, 1)"}
      - free: dev

steps:
  - call:
      function: hipMallocPitch
      args: [{out: device, save: flat, size: 6 * pitch}, {out: u64, save: pitch}, {u64: 100}, {u64: 6}]
  - assert: pitch == 256
  - memset: {buffer: flat, value: 1}
  - call: {function: hipMemset2D, args: [flat, {u64: pitch}, {i32: 7}, {u64: 100}, {u64: 6}]}
  - {use: holds_six_rows, with: {dev: flat}}

  - call:
      function: hipMalloc3D
      args:
        - {ref: {struct: [{device: , save: deep, size: 6 * 256}, {u64: 0, save: deep_pitch}, {u64: 0}, {u64: 0}]}}
        - {struct: [{u64: 100}, {u64: 3}, {u64: 2}]}
  - assert: deep_pitch == 256
  - memset: {buffer: deep, value: 1}
  - call:
      function: hipMemset3D
      args: [{struct: [deep, {u64: 256}, {u64: 100}, {u64: 3}]}, {i32: 7}, {struct: [{u64: 100}, {u64: 3}, {u64: 2}]}]
  - {use: holds_six_rows, with: {dev: deep}}
