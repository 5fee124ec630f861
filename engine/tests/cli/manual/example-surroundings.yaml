# Declares the names that the reference's examples use. An example is appended as the last step.
latches: [stop]
counters: [jobs]
barriers: [ready]
gates: [g]
ipc_handles: [handle]
streams: [s]
events: [e]
buffers:
  dev: {size: 4KiB}
  host: {size: 4KiB, memory: pinned}
kernels:
  affine: {builtin: affine}
files:
  f: {path: data.bin}
routines:
  idle: {steps: [{sleep: 1ms}]}
  upload:
    params: [target]
    steps:
      - memcpy: {to: target, from: host}
threads:
  helpers: {steps: [], start: manual}
teardown:
- start: helpers
steps:
- create_pool: p
- load_module: {name: m, builtin: empty}
- begin_capture: s
- end_capture: {stream: s, name: graph}
- instantiate: {name: executable, graph: graph}
