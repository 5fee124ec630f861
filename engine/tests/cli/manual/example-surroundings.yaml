# Declares the names that the reference's examples use. An example is appended to the steps.
timeout: 20s
latches: [stop]
counters: [jobs]
barriers: [ready]
gates: [g]
ipc_handles: [handle]
signals: {SIGALRM: {counter: jobs}}
streams: [s]
events: [e]
buffers:
  dev: {size: 4KiB}
  host: {size: 4KiB, memory: pinned}
  managed: {size: 4KiB, memory: managed}
  plain: {size: 4KiB, memory: pageable}
kernels:
  affine: {builtin: affine}
files:
  f: {path: data.bin, flags: [read, write, create]}
routines:
  idle: {steps: [{sleep: 1ms}]}
  upload:
    params: [target]
    steps:
      - memcpy: {to: target, from: host}
threads:
  helpers: {steps: [sync: s], start: manual, detach: true}
teardown:
- {start: helpers, when: false}
steps:
- create_pool: p
- load_module: {name: m, code: "__device__ int table[4]; __global__ void empty() {}"}
- begin_capture: s
- end_capture: {stream: s, name: graph}
- instantiate: {name: executable, graph: graph}
