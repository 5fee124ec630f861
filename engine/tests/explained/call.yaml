buffers:
  handle: {size: 64, memory: pageable}
steps:
  - call:
      function: {hip: hipIpcOpenMemHandle, cuda: cudaIpcOpenMemHandle}
      args: [{out: device, save: theirs, size: 4KiB}, {bytes: handle, size: 64}, {u32: 1}]
    expect: any
  - call: {function: probe, library: libprobe.so, args: [{text: hello}, {ref: {struct: [{i32: 1}, theirs]}}], returns: f64}
    save: level
  - call: {function: {hip: hipOnly}}
