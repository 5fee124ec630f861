params: {a: true, n: 1}
steps:
  - assert: a && a
  - assert: n = 1
  - assert: 0 < n < 2
  - assert: (n == 1
  - assert: ${n} == 1
  - assert: yes
  - assert: backend == “cpu”
  - assert: backend == cpu
  - assert: backend != "hpi"
  - print: "${n"
