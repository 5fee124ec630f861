matrix:
  lacking: [function, drivers_function, attribute, argument]
kernels: {empty: {builtin: empty}}
steps:
  - {hipMallocArray: [array, {x: 32}, 16, 1, 0], expect: any, when: lacking == "function"}
  - {cuArrayDestroy: [null], expect: any, when: lacking == "drivers_function"}
  - {hipFuncGetAttribute: [registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, empty], expect: any, when: lacking == "attribute"}
  - when: lacking == "argument"
    hipExtModuleLaunchKernel: [empty, 100, 1, 1, 64, 1, 1, 0, default, null, null, null, null, 0]
    expect: error
  - fail: it did not skip
