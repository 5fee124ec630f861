steps:
  - {alloc: {name: both, size: 64, memory: mapped}, save_status: status}
  - {print: "${status}", when: status != out_of_memory}
  - {free: both, save_status: status, expect: [success, invalid_value]}
  - assert: status == error
