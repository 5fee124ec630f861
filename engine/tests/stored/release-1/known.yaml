version: 1
known_failures:
  - {id: fails, reason: There is no device 99.}
