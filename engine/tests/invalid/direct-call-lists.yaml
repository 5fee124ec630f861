streams: [s]
buffers: {dev: {size: 1KiB}}
kernels:
  loaded: {builtin: set}
routines:
  greet: {params: [word], steps: [print: "${word}"]}
steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [nodes(0), g, [], 0]
  - hipGraphAddEmptyNode: [node, g, [s], 1]
  - hipGraphAddEmptyNode: [node, g, {first: nodes}, 1]
  - hipEventCreate: nodes(1)
  - hipGraphGetNodes: [g, all, 4]
  - hipGetSymbolSize: [size, loaded.table]
  - hipGetSymbolSize: [size, missing.table]
  - hipDeviceGetName: [name, 256, 0]
  - assert: name > 3
  - spawn: {name: child, routine: greet, with: {word: name}}
  - hipChooseDevice: [chosen, {maxThreadsDim: [1, 2, 3, 4]}]
  - hipMemset3D: [{ptr: dev, pitch: 16}, 0, [1, 2, 3, 4]]
  - hipGraphKernelNodeGetParams: [nodes(0), parameters]
  - hipGraphKernelNodeSetParams: [nodes(0), {from: parameters, kernelParams: [dev]}]
