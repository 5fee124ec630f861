matrix:
  n: [1, 2]
  exclude: [n > 0]
