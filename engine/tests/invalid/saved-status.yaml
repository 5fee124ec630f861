streams: [s]
steps:
  - {query: s, save_status: status}
  - assert: status == not_redy
  - assert: '"hipErrorNotRedy" != status'
  - assert: status == any
  - assert: status == 1.5
  - assert: status > 0
  - assert: status == if(thread == 0, error, success)
  - {sync: s, when: status}
  - {sleep: 1ms, save_status: slept}
  - {hipGetErrorName: 0, save_status: named}
  - {query: s, save: done, save_status: done}
  - {leak_check: {times: 100}, save_status: leaked, steps: []}
  - assert: slept == success
