# flags: --strict
params: {with_call: true}
buffers: {h: {size: 16, memory: pinned}}
routines:
  is_large:
    params: [value]
    steps: [assert: value > 1 << 62]
steps:
  - fill: {buffer: h, type: u64, value: "if(element == 0, 0xffffffffffffffff, 5)"}
  - {read: {buffer: h, type: u64}, save: ones}
  - {read: {buffer: h + 8, type: u64}, save: five}
  - assert: [ones > 100, ones >= 0, ones > five, five > -1, five < 0xffffffffffffffff, ones > 1e19 / 2]
  - assert: [ones == 0xffffffffffffffff, ones == -1, ones - 1 == 0xfffffffffffffffe, ones - five > 100]
  - assert: [five - 7 == -2, five - 7 < 0, -five < 0, five * 1ms == 5ms, ones / 2.0 > 0]
  - assert: [ones / 2 == 0x7fffffffffffffff, ones >> 60 == 15, ones % 10 == 5, ones ^ 1 > 0]
  - assert: ["min(ones, 3) == 3", "max(ones, 3) > 3", "abs(ones) > 1", "align_up(five, 4) == 8", "if(five > 0, ones, 0) > 0"]
  - {use: is_large, with: {value: ones}}
  - let: {latest: 0, below: five - 7}
  - {repeat: 2, steps: [let: {latest: ones}]}
  - {let: {latest: 0}, when: five == 0}
  - assert: [latest > 0, below < 0]
  - fill: {buffer: h, type: u64, value: ones / (element + 2)}
  - check: {buffer: h, type: u64, equals: 0x7fffffffffffffff, count: 1}
  - create_pool: p
  - set_pool_attribute: {pool: p, name: release_threshold, value: -1}
  - {pool_attribute: {pool: p, name: release_threshold}, save: threshold}
  - assert: threshold > 1GiB
  - when: with_call
    steps:
      - {call: {function: strtoull, library: c, args: [text: "18446744073709551615", null, i32: 10], returns: u64}, save: parsed}
      - assert: parsed > 1GiB
  - print: ${ones} ${hex(ones)} ${ones - ones} ${below}
# Not on Windows: its C library has no `strtoull`.
