description: A step fails on a value that it cannot use.
matrix:
  fault: [nan, passes, loop_time, sleep, index, counter, fill, fraction, tolerance, infinity, close_integers, offset,
          freed, argument, path]
counters: [zero, total]
buffers:
  host: {size: 8, memory: pageable}
  several: {size: 8, memory: pageable, count: 2}
steps:
  - fill: {buffer: host, value: 0xff}
  - when: fault == "nan"
    steps: [{read: {buffer: host, type: f32}, save: found}, {assert: "max(0.0, abs(found - 1.0)) < 0.001"}]
  - {when: fault == "passes", repeat: zero - 4, steps: [{increment: total}]}
  - {when: fault == "loop_time", repeat: {for: (zero - 1) * 1ms}, steps: [{increment: total}]}
  - {when: fault == "sleep", sleep: (zero - 1) * 1ms}
  - {when: fault == "index", repeat: {times: 3, index: which}, steps: [fill: {buffer: several(which), value: 0}]}
  - {when: fault == "counter", repeat: 2, steps: [increment: {counter: total, by: 1 << 62}]}
  - {when: fault == "fill", fill: {buffer: host, value: 250 + element}}
  - {when: fault == "fraction", check: {buffer: host, equals: zero + 255.25}}
  - {when: fault == "tolerance", check: {buffer: host, equals: 255, tolerance: zero - 1.0}}
  - when: fault == "infinity"
    steps:
      - fill: {buffer: host, type: f64, value: 1}
      - check: {buffer: host, type: f64, equals: 1.0 / zero, tolerance: 0.5}
  - {when: fault == "close_integers", check: {buffer: host, type: u64, equals: 0xfffffffffffffffe, tolerance: 1e-30}}
  - {when: fault == "offset", fill: {buffer: host + (zero + 9), value: 0}}
  - {when: fault == "freed", steps: [{free: several(zero)}, {fill: {buffer: several(0), value: 0}}]}
  - {when: fault == "argument", set_device: zero + (1 << 32)}
  - {when: fault == "path", hash: {path: '${if(zero == 0, "..", ".")}/case.cpp'}, save: sum}
