# A case for each verdict, which between them have every field of a report.
tags: [sample]
params: {naps: 3}
matrix:
  ending: [pass, fail, crash, hang, skip, known, fixed]
requires: ending != "skip"
known_failures:
  - {reason: It is known., when: ending == "known" or ending == "fixed"}
runs: if(ending == "pass", 2, 1)
stall: if(ending == "hang", 100ms, forever)
gates: [shut]
counters: {moved: {unit: bytes}}
files: {data: {path: data.bin, flags: [write, create]}}
routines:
  misstep: [set_device: 99]
steps:
  - repeat: naps
    steps: [{sleep: 30ms, measure: nap}, increment: {counter: moved, by: 100}]
  - print: ${ending}
  - {use: misstep, when: ending == "fail" or ending == "known"}
  - {signal: SIGSEGV, when: ending == "crash"}
  - when: ending == "hang"
    steps: [hold: {gate: shut, via: callback}, sync_device]
  - mark: the end
