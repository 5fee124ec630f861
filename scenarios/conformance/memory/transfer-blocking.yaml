description: Which copies and memsets block behind a held stream, for each kind of memory.
tags: [conformance, memory, blocking]
extends: ../shared.yaml
stall: 10s
matrix:
  form: [synchronous, asynchronous]
  shape: [plain, rows]

streams: [s]
buffers:
  device: {size: 8KiB}
  pinned: {size: 8KiB, memory: pinned}
  pageable: {size: 8KiB, memory: pageable}
  managed: {size: 8KiB, memory: managed}

# Each pair is HIP's answer and CUDA's. `varies` depends on the version, the size or the GPU, and is not tried.
steps:
  - {use: copy, with: {from: device, to: device, sync: [varies, returns], async: [returns, returns]}}
  - {use: copy, with: {from: device, to: pinned, sync: [blocks, blocks], async: [returns, returns]}}
  - {use: copy, with: {from: device, to: pageable, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: device, to: managed, sync: [blocks, blocks], async: [returns, returns]}}
  - {use: copy, with: {from: pinned, to: device, sync: [blocks, blocks], async: [returns, returns]}}
  - {use: copy, with: {from: pinned, to: pinned, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: pinned, to: pageable, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: pinned, to: managed, sync: [blocks, blocks], async: [varies, returns]}}
  - {use: copy, with: {from: pageable, to: device, sync: [blocks, blocks], async: [varies, varies]}}
  - {use: copy, with: {from: pageable, to: pinned, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: pageable, to: pageable, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: pageable, to: managed, sync: [blocks, blocks], async: [varies, varies]}}
  - {use: copy, with: {from: managed, to: device, sync: [blocks, blocks], async: [returns, returns]}}
  - {use: copy, with: {from: managed, to: pinned, sync: [blocks, blocks], async: [varies, returns]}}
  - {use: copy, with: {from: managed, to: pageable, sync: [blocks, blocks], async: [blocks, blocks]}}
  - {use: copy, with: {from: managed, to: managed, sync: [blocks, blocks], async: [varies, returns]}}
  - when: shape == "plain"
    steps:
      # HIP's synchronous memset returns only if its address is the start of a buffer.
      - {use: set, with: {to: device, sync: [varies, returns], async: [returns, returns]}}
      - {use: set, with: {to: pinned, sync: [blocks, blocks], async: [varies, returns]}}
      - {use: set, with: {to: managed, sync: [blocks, blocks], async: [returns, returns]}}

params:
  vendor: if(backend == "hip", 0, 1)
  is_sync: form == "synchronous"

routines:
  copy:
    params: [from, to, sync, async]
    steps:
      - when: if(is_sync, sync(vendor), async(vendor)) != "varies"
        steps:
          - {use: hold, with: {stream: s, blocks: 'if(is_sync, sync(vendor), async(vendor)) == "blocks"'}}
          - {hipMemcpy: [to + 4KiB, from, 4KiB, hipMemcpyDefault], when: is_sync and shape == "plain"}
          - {hipMemcpyAsync: [to + 4KiB, from, 4KiB, hipMemcpyDefault, s], when: not is_sync and shape == "plain"}
          - {hipMemcpy2D: [to + 4KiB, 1KiB, from, 1KiB, 512, 4, hipMemcpyDefault], when: is_sync and shape == "rows"}
          - hipMemcpy2DAsync: [to + 4KiB, 1KiB, from, 1KiB, 512, 4, hipMemcpyDefault, s]
            when: not is_sync and shape == "rows"
          - {use: let_go, with: {stream: s, blocks: 'if(is_sync, sync(vendor), async(vendor)) == "blocks"'}}
          - sync_device
  set:
    params: [to, sync, async]
    steps:
      - when: if(is_sync, sync(vendor), async(vendor)) != "varies"
        steps:
          - {use: hold, with: {stream: s, blocks: 'if(is_sync, sync(vendor), async(vendor)) == "blocks"'}}
          - {hipMemset: [to, 1, 4KiB], when: is_sync}
          - {hipMemsetAsync: [to, 1, 4KiB, s], when: not is_sync}
          - {use: let_go, with: {stream: s, blocks: 'if(is_sync, sync(vendor), async(vendor)) == "blocks"'}}
          - sync_device
