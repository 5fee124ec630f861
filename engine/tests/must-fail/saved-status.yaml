matrix: {judge: [expect, assert]}
steps:
  - {set_device: 99, save_status: status, expect: success, when: judge == "expect"}
  - {set_device: 99, save_status: status}
  - assert: status == invalid_value
