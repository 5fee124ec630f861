name: copy-batches
description: A batch makes each of its copies in its stream, and one with a bad list or attribute is refused.
tags: [conformance, memory, copies]
requires: backend != "hip" or runtime_version >= 700

streams: [s]
buffers:
  dev: {size: 256}
  host: {size: 256, memory: pinned}
  plain: {size: 256, memory: pageable}

steps:
  - fill: {buffer: host, value: element}
  # CUDA demands attributes, and HIP refuses any.
  - hipMemcpyBatchAsync: [[dev, dev + 64], [host, host + 64], [64, 192], 2, null, null, 0, failed, s]
    expect: {hip: success, otherwise: invalid_value}
  - hipMemcpyBatchAsync:
      [[dev, dev + 64], [host, host + 64], [64, 192], 2, [&in_stream {srcAccessOrder: hipMemcpySrcAccessOrderStream}], [0], 1,
       failed, s]
    expect: {hip: not_supported}
  - memcpy: {to: plain, from: dev}
  - check: {buffer: plain, equals: element}

  - when: backend != "hip"
    steps:
      - memset: {buffer: dev, value: 0, stream: s}
      - cudaMemcpyBatchAsync:
          [[dev, dev + 64, dev + 128], [host, host + 64, plain + 128], [64, 64, 128], 3,
           [{srcAccessOrder: cudaMemcpySrcAccessOrderAny}, {srcAccessOrder: cudaMemcpySrcAccessOrderDuringApiCall}], [0, 2], 2, s]
      - fill: {buffer: plain, value: 0}  # the call has read it
      - memcpy: {to: plain, from: dev}
      - check: {buffer: plain, equals: element}

      - {hipMemcpyBatchAsync: [[null], [host], [4], 1, [*in_stream], [0], 1, failed, s], expect: invalid_value}
      - {hipMemcpyBatchAsync: [[dev], [host], [0], 1, [*in_stream], [0], 1, failed, s], expect: invalid_value}
      - {hipMemcpyBatchAsync: [[dev], [host], [4], 1, [*in_stream], [1], 1, failed, s], expect: invalid_value}
      - {hipMemcpyBatchAsync: [[dev], [host], [4], 1, [{srcAccessOrder: 0}], [0], 1, failed, s], expect: invalid_value}
  - {hipMemcpyBatchAsync: [[dev], [host], [4], 0, [*in_stream], [0], 1, failed, s], expect: invalid_value}
  - {hipMemcpyBatchAsync: [null, [host], [4], 1, [*in_stream], [0], 1, failed, s], expect: invalid_value}
  - {hipMemcpyBatchAsync: [[dev], [host], [4], 1, [*in_stream], [0], 1, failed, default], expect: {hip: not_supported, otherwise: invalid_value}}
  - sync_device

  # It packs two layers of two rows of 8 bytes, out of layers of four rows of 16.
  - fill: {buffer: host, value: 0}
  - hipMemcpy3DBatchAsync:
      - 1
      - - &block
          src: {type: hipMemcpyOperandTypePointer, op: {ptr: {ptr: dev, rowLength: 16, layerHeight: 4}}}
          dst: {type: hipMemcpyOperandTypePointer, op: {ptr: {ptr: host}}}
          extent: [8, 2, 2]
          srcAccessOrder: hipMemcpySrcAccessOrderStream
      - failed
      - 0
      - s
  - cudaMemcpy3DBatchAsync: [1, [{<<: *block, dst: {type: hipMemcpyOperandTypePointer, op: {ptr: {ptr: host + 32}}}}], 0, s]
  - sync: s
  - check: {buffer: host, count: 64, equals: element / 16 % 2 * 64 + element / 8 % 2 * 16 + element % 8}

  - {hipMemcpy3DBatchAsync: [0, [*block], failed, 0, s], expect: invalid_value}
  - {hipMemcpy3DBatchAsync: [1, [*block], failed, 1, s], expect: invalid_value}
  - {hipMemcpy3DBatchAsync: [1, [{<<: *block, extent: [32, 2, 2]}], failed, 0, s], expect: invalid_value}
  - {hipMemcpy3DBatchAsync: [1, [{<<: *block, extent: [8, 2, 0]}], failed, 0, s], expect: {hip: success, otherwise: invalid_value}}
  - sync: s
  - {cudaMemcpy3DBatchAsync: [0, [*block], 0, s], expect: invalid_value}
  - {cudaMemcpyBatchAsync: [[dev], [host], [4], 0, [*in_stream], [0], 1, s], expect: invalid_value}
