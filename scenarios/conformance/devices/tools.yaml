name: devices-tools
description: What profilers, tracers and language bindings ask of a runtime.
tags: [conformance, devices]
requires: backend != "cpu"

steps:
  - {hipProfilerStart: [], expect: {hip: not_supported}}
  - {hipProfilerStop: [], expect: {hip: not_supported}}
  - when: backend == "cuda"
    steps:
      - cuGetProcAddress: [cuMemAlloc, function, 12000, 0, result]
      - assert: [function != 0, result == CU_GET_PROC_ADDRESS_SUCCESS]
      - cudaGetDriverEntryPoint: [cuMemAlloc, entry, 0, found]
      - cudaGetDriverEntryPointByVersion: [cuMemAlloc, same_entry, 12000, 0, found]
      - assert: [entry != 0, same_entry == function, found == cudaDriverEntryPointSuccess]
      - cuModuleGetLoadingMode: mode
      - assert: mode == CU_MODULE_LAZY_LOADING
  - when: backend == "hip"
    steps:
      # HIP opens itself as `libamdhip64.so`, a link that only its development package has.
      - {hipGetProcAddress: [hipMalloc, function, 600, 0, result], expect: [success, invalid_value]}
      - {hipApiName: 1, save: name}
      - {hipGetCmdName: 0x11f0, save: command}  # OpenCL's number for a launch
      - assert: [name != "", command == "KernelExecution"]
      - hipRegisterTracerCallback: [null]
  - when: backend == "hip" and runtime_version >= 700
    steps:
      - {hipGetDriverEntryPoint: [hipMalloc, entry, 0, found], expect: [success, invalid_value]}
      - {hipGetDriverEntryPoint_spt: [hipMalloc, same_entry, 0, found], expect: [success, invalid_value]}
      - assert: [entry == function, same_entry == function]
