routines:
  announce:
    params: [what, number]
    steps:
      - print: "${what} is ${number}"
