# After the hipModuleLoad tests in ROCm/hip-tests.
description: Loading a module from a path that does not exist says so.
tags: [modules, errors]

steps:
  - load_module: {name: m, binary: no-such-file, via: file}
    expect: file_not_found
