description: The runtime gives its version, the name and the meaning of a status, and the address of a function.
tags: [conformance, devices, errors]

steps:
  - hipRuntimeGetVersion: runtime
  - hipDriverGetVersion: driver
  - cuDriverGetVersion: same_driver
  - assert: [runtime > 0, driver > 0, same_driver == driver]
  - {hipRuntimeGetVersion: [null], expect: invalid_value}
  - {hipDriverGetVersion: [null], expect: invalid_value}

  - {hipGetErrorName: not_ready, save: name}
  - assert: name == if(backend == "hip", "hipErrorNotReady", "cudaErrorNotReady")
  - hipDrvGetErrorName: [not_ready, name]
  - assert: name == if(backend == "hip", "hipErrorNotReady", "CUDA_ERROR_NOT_READY")
  - {hipGetErrorName: 12345, save: name}
  - assert: name == if(backend == "hip", "hipErrorUnknown", "unrecognized error code")
  - {hipDrvGetErrorName: [12345, name], expect: invalid_value}

  - {hipGetErrorString: success, save: fine}
  - {hipGetErrorString: invalid_value, save: wrong}
  - hipDrvGetErrorString: [invalid_value, also_wrong]
  - assert: [fine == "no error", wrong == "invalid argument", also_wrong == wrong]
  - {hipGetErrorString: 12345, save: meaning}
  - assert: meaning == if(backend == "hip", "unknown error", "unrecognized error code")
  - {hipDrvGetErrorString: [12345, meaning], expect: invalid_value}

  # Peeking leaves the last error as it is.
  - {hipGetLastError: [], expect: any}
  - hipPeekAtLastError
  - {set_device: 99, expect: invalid_device}
  - {hipPeekAtLastError: [], expect: invalid_device}
  - {hipPeekAtLastError: [], expect: invalid_device}
  - {hipGetLastError: [], expect: invalid_device}
  - when: backend != "cuda"
    steps:
      - {set_device: 99, expect: invalid_device}
      - {hipExtGetLastError: [], expect: invalid_device}
      - hipExtGetLastError
