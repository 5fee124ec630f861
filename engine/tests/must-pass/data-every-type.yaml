description: Every type holds its extreme values, at an unaligned offset, and leaves its neighbours alone.
matrix:
  row:
    - {type: u8, bytes: 1, low: 0, high: 255}
    - {type: i8, bytes: 1, low: -128, high: 127}
    - {type: u16, bytes: 2, low: 0, high: 65535}
    - {type: i16, bytes: 2, low: -32768, high: 32767}
    - {type: u32, bytes: 4, low: 0, high: 4294967295}
    - {type: i32, bytes: 4, low: -2147483648, high: 2147483647}
    - {type: u64, bytes: 8, low: 0, high: -1}
    - {type: i64, bytes: 8, low: -9223372036854775807, high: 9223372036854775807}
    - {type: f32, bytes: 4, low: -16777216, high: 16777216}
    - {type: f64, bytes: 8, low: -9007199254740992, high: 9007199254740992}
params: {count: 1000}
buffers:
  host: {size: count * row.bytes + 2, memory: pageable}
steps:
  - fill: {buffer: host, value: 0xEE}
  - fill: {buffer: host + 1, type: "${row.type}", count: count, value: "if(element % 3 == 0, row.low, row.high)"}
  - check: {buffer: host + 1, type: "${row.type}", count: count, equals: "if(element % 3 > 0, row.high, row.low)"}
  - {read: {buffer: host + 1, type: "${row.type}"}, save: first}
  - {read: {buffer: host + 1 + 998 * row.bytes, type: "${row.type}"}, save: later}
  - assert: first == row.low and later == row.high
  - check: {buffer: host, count: 1, equals: 0xEE}
  - check: {buffer: host + 1 + count * row.bytes, equals: 0xEE}
