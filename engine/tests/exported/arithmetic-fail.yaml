description: An expression that has no value fails its step, even if nothing reads the result.
matrix:
  fault: [add, subtract, multiply, divide, by_zero, remainder, shift_count, shift_left, negate, abs, alignment, align_up,
          round, endless, u64_add, u64_multiply, u64_by_zero, u64_signed]
counters: [zero]
buffers: {host: {size: 8, memory: pageable}}
steps:
  - let: {one: zero + 1, least: zero - 0x7fffffffffffffff - 1, most: zero + 0x7fffffffffffffff}
  - fill: {buffer: host, value: 0xff}
  - {read: {buffer: host, type: u64}, save: ones}
  - {when: fault == "add", steps: [let: {unread: "most + one"}]}
  - {when: fault == "subtract", steps: [let: {unread: "least - one"}]}
  - {when: fault == "multiply", steps: [let: {unread: "most * (one + 1)"}]}
  - {when: fault == "divide", steps: [let: {unread: "least / -one"}]}
  - {when: fault == "by_zero", steps: [let: {unread: "one / zero"}]}
  - {when: fault == "remainder", steps: [let: {unread: "least % -one"}]}
  - {when: fault == "shift_count", steps: [let: {unread: "one >> 64 * one"}]}
  - {when: fault == "shift_left", steps: [let: {unread: "one << 63"}]}
  - {when: fault == "negate", steps: [let: {unread: "-least"}]}
  - {when: fault == "abs", steps: [let: {unread: "abs(least)"}]}
  - {when: fault == "alignment", steps: [let: {unread: "align_up(one, zero)"}]}
  - {when: fault == "align_up", steps: [let: {unread: "align_up(most, 2)"}]}
  - {when: fault == "round", steps: [let: {unread: "1s * (one * 1e300)"}]}
  - {when: fault == "endless", steps: [let: {unread: "1s - one * forever"}]}
  - {when: fault == "u64_add", steps: [let: {unread: "ones + one"}]}
  - {when: fault == "u64_multiply", steps: [let: {unread: "ones * ones"}]}
  - {when: fault == "u64_by_zero", steps: [let: {unread: "ones % zero"}]}
  - {when: fault == "u64_signed", steps: [let: {unread: "-ones"}]}
