description: A range of device memory can be exported as a dma-buf.
tags: [conformance, memory, virtual-memory]
requires: backend != "hip" or runtime_version >= 700

buffers:
  dev: {size: 2MiB}

steps:
  - hipMemGetHandleForAddressRange: [fd, dev, 2MiB, hipMemRangeHandleTypeDmaBufFd, 0]
  - assert: fd > 2
  - {hipMemGetHandleForAddressRange: [fd, null, 2MiB, hipMemRangeHandleTypeDmaBufFd, 0], expect: invalid_value}
  - {hipMemGetHandleForAddressRange: [null, dev, 2MiB, hipMemRangeHandleTypeDmaBufFd, 0], expect: invalid_value, when: backend != "hip"}  # HIP crashes
