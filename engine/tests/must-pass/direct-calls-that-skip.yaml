matrix:
  lacking: [constant, field, expression, param]
params:
  coherent: hipHostMallocCoherent  # only the step that reads it skips
steps:
  - {hipHostMalloc: [host, 64, hipHostMallocCoherent], when: lacking == "constant"}
  - hipPointerGetAttributes: [attributes, null]
  - {assert: attributes.isManaged == 0, when: lacking == "field"}
  - when: lacking == "expression"
    steps: [{steps: [fail: it was taken for zero], when: hipMemAdviseSetCoarseGrain != 0}]
  - {hipHostMalloc: [host, 64, coherent], when: lacking == "param"}
  - fail: it did not skip
