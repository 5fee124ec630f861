description: The other ways to load kernels, as a module with options or as a library.
tags: [conformance, kernels, modules]

buffers: {dev: {size: 1KiB}, host: {size: 1KiB, memory: pinned}}

routines:
  works:
    params: [kernel, value]
    steps:
      - launch: {kernel: kernel, block: 256, args: [dev, value, 256]}
      - memcpy: {to: host, from: dev}
      - check: {buffer: host, type: i32, equals: value}

steps:
  - hipModuleLoadDataEx: [m, {builtin: set}, 0, [], []]
  - hipModuleGetFunction: [from_module, m, set]
  - {use: works, with: {kernel: from_module, value: 1}}
  - {hipModuleLoadDataEx: [other, null, 0, [], []], expect: invalid_value}

  - when: backend == "cuda" or backend == "hip" and runtime_version >= 700
    steps:
      - hipModuleLoadFatBinary: [fat, {builtin: set}]
      - hipModuleGetFunctionCount: [count, fat]
      - assert: count == 1
      - {hipModuleLoadFatBinary: [other, null], expect: invalid_value}
      - {hipModuleGetFunctionCount: [count, null], expect: invalid_handle}

      - hipLibraryLoadData: [library, {builtin: set}, [], [], 0, [], [], 0]
      - hipLibraryGetKernel: [kernel, library, set]
      - {use: works, with: {kernel: kernel, value: 2}}
      - hipLaunchKernel: [kernel, 1, 256, [dev, 3, 256], 0, default]
      - memcpy: {to: host, from: dev}
      - check: {buffer: host, type: i32, equals: 3}
      - hipLibraryGetKernelCount: [in_library, library]
      - hipLibraryEnumerateKernels: [all, 1, library]
      - hipKernelGetLibrary: [owner, kernel]
      - hipKernelGetName: [name, kernel]
      - assert: [in_library == 1, all(0) != null, owner == library, name == "set"]
      - {hipLibraryLoadData: [unmade, null, [], [], 0, [], [], 0], expect: invalid_value}
      - {hipLibraryGetKernel: [absent, library, absent], expect: not_found}
      - {hipLibraryGetKernelCount: [null, library], expect: invalid_value}
      - {hipLibraryEnumerateKernels: [null, 1, library], expect: invalid_value}
      - hipLibraryLoadData: [without_options, {builtin: set}, null, null, 0, null, null, 0]
      - hipLibraryUnload: without_options
      - {hipKernelGetLibrary: [owner, null], expect: {hip: invalid_value, cuda: invalid_handle}}
      - {hipKernelGetName: [name, null], expect: invalid_value}
      - hipLibraryUnload: library
      - {hipLibraryUnload: [null], expect: invalid_handle}

      - hipLibraryLoadFromFile: [from_file, {builtin: set}, [], [], 0, [], [], 0]
      - cuLibraryGetKernel: [kernel_in_file, from_file, set]
      - {use: works, with: {kernel: kernel_in_file, value: 4}}
      - cuLibraryUnload: from_file
      - {hipLibraryLoadFromFile: [missing, missing.bin, [], [], 0, [], [], 0], expect: {hip: invalid_value, otherwise: file_not_found}}

      - cuLibraryLoadData: [by_driver, {builtin: set}, [], [], 0, [], [], 0]
      - cuLibraryGetKernel: [kernel, by_driver, set]
      - when: backend == "cuda"
        steps:
          - cuKernelGetFunction: [function, kernel]
          - {use: works, with: {kernel: function, value: 5}}
          - {cuKernelGetFunction: [null, kernel], expect: invalid_value}
