description: A tensor map is written to a buffer, and its shape is checked.
tags: [conformance, kernels]
requires: backend == "cuda"

buffers: {dev: {size: 16KiB}, map: {size: 128, memory: pinned}}

steps:
  - fill: {buffer: map, value: 0}
  - {hash: map, save: before}
  - cuTensorMapEncodeTiled: [map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, dev, [64, 64], [256], [16, 16], [1, 1], 0, 0, 0, 0]
  - {hash: map, save: after}
  - assert: after != before
  - cuTensorMapEncodeTiled: [map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, dev, [64, 64], [255], [16, 16], [1, 1], 0, 0, 0, 0]
    expect: invalid_value
