# After the hipModuleLoad tests in ROCm/hip-tests.
description: Loading a text file as a module is refused.
tags: [modules, errors]
known_failures:
  - when: backend == "hip" and runtime_version == 603
    verdict: crash
    reason: HIP 6.3 aborts on a file that is not a code object

steps:
  - load_module: {name: m, binary: load-text-file.yaml, via: file}  # this very file
    expect: invalid_image
