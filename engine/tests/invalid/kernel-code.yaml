kernels:
  misnamed:
    code: "__global__ void other() {}"
  missing: {source: missing.hip}
  both: {builtin: empty, code: x}
  absent: {binary: missing.co}

# Not on Windows: it quotes Linux's words for a missing file.
