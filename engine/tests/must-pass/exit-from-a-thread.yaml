description: Any thread can exit. Handlers run last first, unless the exit is immediate.
matrix: {way: [handlers, immediate]}
expect_exit: {code: 7}
setup:
  - let: {seen: 1}
  - {at_exit: , steps: [{print: "first handler sees ${seen}"}]}
  - let: {seen: 2}
  - {at_exit: , steps: [{print: "second handler sees ${seen}"}]}
threads:
  leaver:
    steps: [{exit: {code: 7, via: "${way}"}}]
teardown: [{fail: the process went on}]
