description: Each operator gives the scenario's value, and prints as it does. A counter hides a value from the planner.
counters: [zero]
buffers: {host: {size: 16, memory: pinned}}
steps:
  - let: {one: zero + 1, least: zero - 0x7fffffffffffffff - 1, most: zero + 0x7fffffffffffffff, half: zero + 0.5}
  - let: {nan: 0.0 / zero, never: "if(zero == 0, forever, 1s)", word: 'if(zero == 0, "a", "b")'}
  - fill: {buffer: host, value: 0xff}
  - {read: {buffer: host, type: u64}, save: ones}

  # No arithmetic is done in 32 bits.
  - assert: "if(pid > 0, 2000000000, 1) + if(pid > 0, 2000000000, 1) == 4000000000"
  - print: "${if(pid > 0, 70000, 1) * if(pid > 0, 70000, 1)} ${if(pid > 0, 1, 2) << 40} ${if(pid > 0, 5, 2) >> one * 33}"
  - print: "${-if(pid > 0, -2147483648, 0)} ${abs(if(pid > 0, -2147483648, 0))} ${if(pid > 0, -2147483648, 0) / -1}"

  - print: "${most - one + 1} ${least + most} ${-7 * one / 2} ${-7 * one % 2} ${7 * one % -2} ${-one << 63} ${least >> 63}"
  - print: "${one - (one - 5)} ${12 / (one * 2 * 3)} ${one | 2 ^ 3 & 6} ${one & 3 == 1} ${one << 2 + 1} ${-(-one)}"
  - print: "${align_up(-5 * one, 4)} ${align_up(5 * one, 4)} ${align_up(least, most)} ${noise(one)} ${hex(-one)}"
  - print: "${min(least, one)} ${max(least, one)} ${abs(-one)} ${not one == 1 or one == 1 and zero == 0}"
  - print: "${if(zero == 0, 1, 1 / zero)} ${zero == 0 or 1 / zero == 1} ${(one == 1) == (zero == 1)}"

  - print: "${min(nan, 1.0)} ${min(1.0, nan)} ${max(nan, 1.0)} ${max(1.0, nan)} ${nan == nan} ${nan != nan} ${1.0 / zero}"
  - print: "${half * 0.2} ${half * 2e16} ${half * 2e15} ${half * 2e-4} ${half * 3e-5} ${-half * zero} ${-5.5 % (half * 4)}"
  - print: "${half * 0.1 * 3 - 0.15} ${most * 1.0} ${abs(-half)} ${one / 3.0}"

  - print: "${never + 1s} ${never - 1s} ${never * 2} ${never / 2} ${never * zero} ${min(never, 1500ms)}"
  - print: "${one * 1001ns} ${-one * 10s} ${zero * 1s} ${one * 1ns} ${3ns * half} ${one * 1s / 4ms} ${one * 7ms % 2ms}"

  - print: "${ones} ${ones - 1 > 0} ${ones / 2} ${ones % 10} ${ones >> 60} ${ones / 2 * one} ${(ones - 2) / -2} ${ones * 1.0} ${ones ^ 1}"
  - print: "${ones == -1} ${ones > -1} ${min(ones, -3)} ${max(ones, 3)} ${align_up(ones / 3, 8)} ${(ones >> 63) << 63}"

  - print: '${word} ${word == "a"} ${if(one == 1, "b", word) == "b"} ${if(one == 1, "c", "d") == "d"} ${process}'
