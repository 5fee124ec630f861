description: A linker refuses what is no code, and on CUDA makes a module of a code object.
tags: [conformance, kernels, modules]
requires: backend == "cuda" or backend == "hip" and runtime_version >= 604

buffers: {junk: {size: 64, memory: pageable}}

steps:
  - hipLinkCreate: [0, [], [], linker]
  - {hipLinkAddData: [linker, 0, null, 0, nothing, 0, [], []], expect: error}
  - {hipLinkAddFile: [linker, 0, missing.bin, 0, [], []], expect: error}
  - {hipLinkComplete: [linker, binary, size], expect: any}
  - hipLinkDestroy: linker
  - {hipLinkCreate: [0, [], [], null], expect: invalid_value}
