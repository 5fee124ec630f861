# What the stored reports were made from, and what the stored lists are about.
tags: [sample]
params: {naps: 1}
matrix:
  ending: [pass, fail, crash, hang, skip, listed-fail, listed-pass, listed-skip, listed-race]
requires: ending != "skip"
timeout: if(ending == "hang", 200ms, 60s)
counters: [jobs]
routines:
  misstep:
    steps: [set_device: 99]
steps:
  - repeat: naps
    steps: [{sleep: 1ms, measure: nap}, increment: jobs]
  - print: ${ending}
  - {use: misstep, when: ending == "fail" or ending == "listed-fail"}
  - {signal: {process: self, signal: SIGSEGV}, when: ending == "crash"}
  - {sleep: forever, when: ending == "hang"}
