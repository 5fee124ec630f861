description: A kernel reports its attributes, and a launch is held to the shared memory that was set for it.
tags: [conformance, kernels, modules]
matrix:
  via: [data, registered]

kernels:
  empty: {builtin: empty, via: "${via}"}

steps:
  - {function_attribute: {kernel: empty, attribute: max_threads_per_block}, save: threads}
  - let: {shared: 0}
  - {function_attribute: {kernel: empty, attribute: shared_bytes}, save: shared, when: backend != "cpu"}
  - {function_attribute: {kernel: empty, attribute: max_dynamic_shared_bytes}, save: usual}
  - assert: [threads == 1024, shared == 0, usual >= 48KiB]
  - set_function_attribute: {kernel: empty, attribute: max_dynamic_shared_bytes, value: 1KiB}
  - {function_attribute: {kernel: empty, attribute: max_dynamic_shared_bytes}, save: lowered}
  - assert: lowered == if(backend == "hip", usual, 1KiB)
  - launch: {kernel: empty, shared: 1KiB}
  - {launch: {kernel: empty, shared: 2KiB}, expect: {hip: success, otherwise: invalid_value}}
  - set_function_attribute: {kernel: empty, attribute: preferred_shared_carveout, value: 50}
  - sync_device

  - {function_attribute: {kernel: empty, attribute: 99}, expect: invalid_value}
  - {function_attribute: {kernel: empty, attribute: registers, out: null}, expect: invalid_value}
  - {set_function_attribute: {kernel: empty, attribute: max_dynamic_shared_bytes, value: 1GiB}, expect: {hip6.3: success, otherwise: invalid_value}}
  - {set_function_attribute: {kernel: empty, attribute: preferred_shared_carveout, value: 101}, expect: {hip6.3: success, otherwise: invalid_value}}
