streams: [declared]
buffers:
  text: {size: 256, memory: pageable}
  words: {size: 24, memory: pageable}
files:
  f: {path: data.bin, flags: [write, create]}

steps:
  # Results of each class, and floats among integers.
  - {call: {function: getpid, library: c, returns: i32}, save: mine}
  - {call: {function: atoi, library: c, args: [{text: "-${40 + 2}"}], returns: i32}, save: negative}
  - {call: {function: ldexpf, library: libm.so.6, args: [{f32: 1.5}, {i32: 3}], returns: f32}, save: scaled}
  - call:
      function: frexp
      library: libm.so.6
      args: [{f64: 48}, {out: i32, save: exponent}]
      returns: f64
    save: fraction
  - call:
      function: ldiv
      library: c
      args: [{i64: -17}, {i64: 5}]
      returns: {struct: [{i64: , save: quotient}, {i64: , save: rest}]}
  - assert: mine == pid
  - print: "${negative} ${scaled} ${fraction} ${exponent} ${quotient} ${rest}"

  # A struct that the function reads and rewrites: 32 January 2000 is 1 February.
  - call:
      function: timegm
      library: c
      args:
        - ref:
            struct: [{i32: 0}, {i32: 0}, {i32: 0}, {i32: 32, save: day}, {i32: 0, save: month}, {i32: 100},
                     {bytes: , size: 12}, {i64: 0}, {pointer: null, save: zone}]
      returns: i64
    save: seconds
  - {call: {function: strlen, library: c, args: [{pointer: zone}], returns: u64}, save: letters}
  - print: "${day} ${month} ${seconds} ${letters}"

  # More arguments than registers. On x86-64, a large struct by value then lies where the next ones would.
  - fill: {buffer: words, type: i64, value: element + 5}
  - call:
      function: snprintf
      library: c
      args: [text + 1, {u64: 255}, {text: "%d %d %d %d %ld %ld %ld %.1f"},
             {i32: 1}, {i32: 2}, {i32: 3}, {i32: 4}, {bytes: words, size: 24}, {f64: 8.5}]
      returns: errno
  - call: {function: strcmp, library: c, args: [text + 1, {text: 1 2 3 4 5 6 7 8.5}], returns: i32}
    save: order
  - assert: order == 0

  - {call: {function: write, library: c, args: [f, text + 1, {u64: 5}], returns: count}, save: written}
  - assert: written == 5
  - {call: {function: close, library: c, args: [{i32: -1}], returns: errno}, expect: EBADF}
  - call: {function: {hip: hipFileBufDeregister, cuda: cuFileBufDeregister}, library: files, args: [text], returns: file_error}
    expect: file_memory_not_registered

  # Were it destroyed again at the end, that would fail.
  - call: {function: {hip: hipStreamDestroy, cuda: cudaStreamDestroy}, args: [declared], destroys: declared}

# Not on Windows: it calls glibc.
