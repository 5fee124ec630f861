routines:
  judge: {params: {got: 0}, steps: [assert: got == success]}
steps:
  - {set_device: 99, save_status: forgotten}
  - {set_device: 99, save_status: judged, expect: error}
  - {sync_device: , save_status: passed_on}
  - {use: judge, with: {got: passed_on}}
