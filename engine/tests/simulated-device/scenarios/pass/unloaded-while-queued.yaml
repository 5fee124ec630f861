description: A launch that is queued still runs after its module has been unloaded.
matrix:
  queued: [directly, in_a_graph]
gates: [busy]
streams: [s]
buffers:
  out: {size: 4, memory: pinned}

steps:
  - load_module: {name: m, code: "__device__ int kept = 7;\n__global__ void give(int* out) { *out = kept; }"}
  - get_function: {name: give, module: m}
  - when: queued == "directly"
    steps:
      - hold: {gate: busy, stream: s}
      - launch: {kernel: give, stream: s, args: [out]}
  - when: queued == "in_a_graph"
    steps:
      - hipStreamBeginCapture: [s, hipStreamCaptureModeGlobal]
      - launch: {kernel: give, stream: s, args: [out]}
      - hipStreamEndCapture: [s, graph]
      - hipGraphInstantiate: [executable, graph, null, null, 0]
      - hold: {gate: busy, stream: s}
      - hipGraphLaunch: [executable, s]
  - unload_module: m
  - release: busy
  - sync: s
  - check: {buffer: out, type: i32, equals: 7}
