# https://github.com/ROCm/rocm-systems/pull/1161
description: Setting a device makes its primary context active.
tags: [bugs, contexts]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: hipSetDevice leaves it inactive}

steps:
  - hipDevicePrimaryCtxGetState: [0, flags, before]
  - hipSetDevice: 0
  - hipDevicePrimaryCtxGetState: [0, flags, after]
  - assert: before == 0 and after == 1
