name: kernels-blocking
description: Behind a held stream, loading or unloading a module blocks, except on HIP. A lookup and a launch return.
tags: [conformance, kernels, modules, blocking]
extends: ../shared.yaml
stall: 10s

streams: [s]

steps:
  - {use: hold, with: {stream: s, blocks: backend != "hip"}}
  - load_module: {name: m, builtin: empty}
  - {use: let_go, with: {stream: s, blocks: backend != "hip"}}

  - hold: {gate: g, stream: s}
  - get_function: {name: empty, module: m}
  - launch: {kernel: empty, stream: s}
  - {query: s, expect: not_ready}
  - release: g
  - sync: s

  - {use: hold, with: {stream: s, blocks: backend != "hip"}}
  - unload_module: m
  - {use: let_go, with: {stream: s, blocks: backend != "hip"}}
