description: A 16-bit float is the nearest to the double, or the even one of two.
matrix:
  row:
    # `unit` is the step above 1, and `least` the least subnormal.
    - {name: f16, one: 0x3c00, infinity: 0x7c00, nan: 0x7e00, unit: 0.0009765625, least: 5.9604644775390625e-8, greatest: 65504.0}
    - {name: bf16, one: 0x3f80, infinity: 0x7f80, nan: 0x7fc0, unit: 0.0078125, least: 9.183549615799121e-41, greatest: 3.3895313892515355e38}
buffers:
  host: {size: 128KiB, memory: pinned}
routines:
  becomes:
    params: {given: , bits: }
    steps:
      - fill: {buffer: host, type: "${row.name}", count: 1, value: given}
      - check: {buffer: host, type: u16, count: 1, equals: bits}
steps:
  - let: {zero: 0.0}
  - {use: becomes, with: {given: 1, bits: row.one}}
  - {use: becomes, with: {given: -zero, bits: 0x8000}}
  - {use: becomes, with: {given: 1 + row.unit / 2, bits: row.one}}
  - {use: becomes, with: {given: 1 + 3 * row.unit / 2, bits: row.one + 2}}
  # By way of an f32, this would be a tie.
  - {use: becomes, with: {given: 1 + row.unit / 2 + 1e-15, bits: row.one + 1}}
  - {use: becomes, with: {given: row.least / 2, bits: 0}}
  - {use: becomes, with: {given: -row.least * 0.5000000001, bits: 0x8001}}
  - {use: becomes, with: {given: row.greatest, bits: row.infinity - 1}}
  - {use: becomes, with: {given: row.greatest * (1 + row.unit / 2), bits: row.infinity}}
  - {use: becomes, with: {given: -1e300, bits: 0x8000 + row.infinity}}
  - {use: becomes, with: {given: -1 / zero, bits: 0x8000 + row.infinity}}
  - {use: becomes, with: {given: zero / zero, bits: row.nan}}
  - {read: {buffer: host, type: "${row.name}"}, save: not_a_number}
  - assert: not_a_number != not_a_number

  # Every number that it has is read and written back as it was.
  - repeat: {times: row.infinity + 1, index: bits}
    steps:
      - fill: {buffer: host, type: u16, count: 1, value: bits + bits % 2 * 0x8000}
      - {read: {buffer: host, type: "${row.name}"}, save: found}
      - fill: {buffer: host + 3, type: "${row.name}", count: 1, value: found}
      - check: {buffer: host + 3, type: u16, count: 1, equals: bits + bits % 2 * 0x8000}

  - fill: {buffer: host, type: "${row.name}", value: (noise(element) - 1e9) / (1 + element * element)}
  - check: {buffer: host, type: "${row.name}", equals: (noise(element) - 1e9) / (1 + element * element)}
  - {hash: {buffer: host}, save: digest}
  - {read: {buffer: host + 2000, type: "${row.name}"}, save: sample}
  - print: ${hex(digest)} ${sample}

  - memset: {buffer: host, type: "${row.name}", value: zero + 1 + row.unit}
  - memset: {buffer: host, type: "${row.name}", count: 8, value: 1}
  - sync_device
  - check: {buffer: host, type: u16, equals: "if(element < 8, row.one, row.one + 1)"}
  - check: {buffer: host, type: "${row.name}", equals: 1, tolerance: row.unit}
