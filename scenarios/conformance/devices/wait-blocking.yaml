description: Which calls wait for a held stream although they queue nothing on it.
tags: [conformance, blocking]
extends: ../shared.yaml
stall: 10s
# `varies` depends on the version or on the runtime's state, and is not tried. pools/blocking has those.
matrix:
  call:
    - {name: hipFree, hip: blocks, cuda: blocks}
    - {name: hipHostFree, hip: blocks, cuda: blocks}
    - {name: hipHostUnregister, hip: blocks, cuda: blocks}
    - {name: hipIpcCloseMemHandle, hip: blocks, cuda: blocks}
    - {name: hipStreamDestroy, hip: blocks, cuda: returns}
    - {name: hipModuleLoad, hip: returns, cuda: blocks}
    - {name: hipModuleLoadData, hip: returns, cuda: blocks}
    - {name: hipModuleLoadDataEx, hip: returns, cuda: blocks}
    - {name: hipModuleLoadFatBinary, hip: returns, cuda: blocks}
    - {name: hipModuleUnload, hip: returns, cuda: blocks}
    - {name: hipMallocAsync, hip: varies, cuda: returns}
    - {name: hipMallocFromPoolAsync, hip: varies, cuda: returns}
    - {name: hipMemPoolDestroy, hip: varies, cuda: returns}
    - {name: hipDeviceReset, hip: blocks, cuda: blocks}
params:
  answer: if(backend == "hip", call.hip, call.cuda)
  blocks: answer == "blocks"
  resets: call.name == "hipDeviceReset"

barriers: {done: {across: processes}}
ipc_handles: [theirs]
streams: [s]
buffers:
  dev: {size: 4KiB}
  pinned: {size: 4KiB, memory: pinned}
  pageable: {size: 4KiB, memory: pageable}

routines:
  lend:
    - hipMalloc: [lent, 2MiB]
    - hipIpcGetMemHandle: [theirs, lent]
    - barrier: done

steps:
  - hipHostRegister: [pageable, 4KiB, 0]
  - hipModuleLoadData: [m, {builtin: empty}]
  - hipMemPoolCreate: [pool, {allocType: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}]
  - when: call.name == "hipIpcCloseMemHandle"
    steps:
      - spawn: {name: lender, routine: lend}
      - hipIpcOpenMemHandle: [opened, theirs, hipIpcMemLazyEnablePeerAccess]

  - {hold: {gate: g, stream: s}, when: not resets}
  - {hold: {gate: g, stream: s, via: callback}, when: resets}  # a reset would free a kernel's gate
  - {steps: [increment: holds, start: watcher], when: blocks}
  - when: answer != "varies"
    steps:
      - {hipFree: dev, when: call.name == "hipFree"}
      - {hipHostFree: pinned, when: call.name == "hipHostFree"}
      - {hipHostUnregister: pageable, when: call.name == "hipHostUnregister"}
      - {hipIpcCloseMemHandle: opened, when: call.name == "hipIpcCloseMemHandle"}
      - {hipStreamDestroy: s, when: call.name == "hipStreamDestroy"}
      - {hipModuleLoad: [other, {builtin: empty}], when: call.name == "hipModuleLoad"}
      - {hipModuleLoadData: [other, {builtin: empty}], when: call.name == "hipModuleLoadData"}
      - {hipModuleLoadDataEx: [other, {builtin: empty}, 0, null, null], when: call.name == "hipModuleLoadDataEx"}
      - when: call.name == "hipModuleLoadFatBinary" and (backend != "hip" or runtime_version >= 700)
        hipModuleLoadFatBinary: [other, {builtin: empty}]
      - {hipModuleUnload: m, when: call.name == "hipModuleUnload"}
      - {hipMallocAsync: [pooled, 1MiB, s], when: call.name == "hipMallocAsync"}
      - {hipMallocFromPoolAsync: [pooled, 1MiB, pool, s], when: call.name == "hipMallocFromPoolAsync"}
      - {hipMemPoolDestroy: pool, when: call.name == "hipMemPoolDestroy"}
      - {hipDeviceReset: , when: resets}
  - {use: has_blocked, when: blocks}
  - {release: g, when: not blocks}

  - {steps: [barrier: done, join: {process: lender}], when: call.name == "hipIpcCloseMemHandle"}
  - {hipHostUnregister: pageable, when: call.name != "hipHostUnregister" and not resets}
