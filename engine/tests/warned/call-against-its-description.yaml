streams: [s]
events: [e]
buffers: {dev: {size: 64}}
steps:
  - call: {function: {hip: hipStreamSyncronize, cuda: cudaStreamSynchronize}, args: [s]}
  - {call: {function: cudaStreamSynchronize, args: [s, {i32: 0}]}}
  - {call: {function: cudaStreamQuery, args: [e]}, expect: invalid_handle}
  - call: {function: cudaMemset, args: [dev, {i64: 0}, {u64: 64}]}
  - call: {function: cudaGetDevice, args: [{out: i64, save: device}]}
  - call: {function: cudaDeviceSynchronize, returns: errno}
  - call: {function: cudaStreamCreate, args: [{out: event, save: made}]}
  - {call: {function: cudaFree, args: [s]}, when: pid == 0}
  - {call: {function: {cuda: cuMemsetD8, otherwise: cudaMemset}, args: [dev, {u8: 0}, {u64: 64}]}, when: pid == 0}
  # These agree, or name another function that is nearly spelt like a described one.
  - call: {function: cudaMemGetInfo, args: [{out: u64, save: free}, null]}
  - call: {function: {hip: hipMemcpy4D, hip7: hipGetDeviceLimit, cuda: cudaDeviceSynchronize}}
