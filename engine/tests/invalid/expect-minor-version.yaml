steps:
  - {sync_device: , expect: {hip6.4: any, cuda12.9: any}}
  - {sync_device: , expect: {hip6.04: any}}
  - {sync_device: , expect: {hip8.0: any}}
  - {sync_device: , expect: {hip7.2: not_redy}}
