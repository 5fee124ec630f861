# After the driver tests in ROCm/hipFile.
description: Threads that race to register their own files all succeed, with no driver opened first.
tags: [files, threads]
params:
  racers: 64
counters: [registered]
barriers: [together]

threads:
  racer:
    count: racers
    files:
      own: {path: "racer-${thread}.bin", flags: [read, write, create, exclusive, direct]}
    steps:
      - barrier: together
      - register_file: own
      - increment: registered
      - barrier: together
      - deregister_file: own

assert: registered == racers
