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
  - hipMallocPitch: [flat, pitch, 100, 6]
  - assert: pitch == 256
  - memset: {buffer: flat, value: 1}
  - hipMemset2D: [flat, pitch, 7, 100, 6]
  - {use: holds_six_rows, with: {dev: flat}}

  - hipMalloc3D: [deep, {width: 100, height: 3, depth: 2}]
  - assert: deep.pitch == 256
  - hipMemset: [deep.ptr, 1, 6 * 256]
  - hipMemset3D: [deep, 7, {width: 100, height: 3, depth: 2}]
  - {use: holds_six_rows, with: {dev: deep.ptr}}
