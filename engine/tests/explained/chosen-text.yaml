steps:
  - {steps: [sync_device], when: "if(pid > 0, process, 'other') == 'other'"}
