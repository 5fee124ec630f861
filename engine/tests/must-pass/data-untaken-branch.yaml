description: A division by zero is no fault in a branch that its element does not take.
buffers:
  host: {size: 4KiB, memory: pageable}
steps:
  - fill: {buffer: host, type: i32, value: "if(element == 300, 7, 600 / (element - 300))"}
  - check: {buffer: host + 4 * 299, type: i32, count: 3, equals: "if(element == 1, 7, 600 * (element - 1))"}
