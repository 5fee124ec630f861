params:
  page: 4 KiB
  label: {text: "page ${page}"}
steps:
  - let: {seven: 7, half: 0.5, tick: 250us}
  - assert:
      - 1 + 2 * 3 == seven
      - -seven / 2 == -3 and -seven % 2 == -1
      - seven & 6 == 6 and seven | 8 == 15 and seven ^ 1 == 6
      - 1 << seven - 4 == 8 and -8 >> 1 == -4
      - not seven < 3 and (false or seven > 3)
      - 0xffffffffffffffff == -1 and 1_000 == 1e3
      - seven * half == 3.5
      - tick * 4 == 1ms and 1s / tick == 4000 and tick * half == 125us
      - forever + tick == forever
      - align_up(seven, page) == 4096 and abs(-seven) == 7
      - if(seven == 7, 1, 1 / (seven - 7)) == 1
      - min(seven, half) == half and max(tick, 1ms) == 1ms
      - noise(seven) == noise(7) and noise(7) != noise(8)
      - backend == "cpu" and process == "main" and devices == 2
  - print: "${label}, ${hex(page + seven)}, ${half}, ${tick}, ${seven > 3}, $${literal}, ${noise(1)}"
