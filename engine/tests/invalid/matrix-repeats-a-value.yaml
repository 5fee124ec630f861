matrix:
  size: [1KiB, 4, 1 KiB]
