matrix:
  flag: [hipEventDisableTiming, cudaEventBlockingSync | hipEventDisableTiming]
params:
  hipEventInterprocess: 2  # what a scenario declares wins over a vendor's constant
streams: [legacy]  # and over the legacy stream
events: {marks: {count: 2}}
steps:
  - hipEventCreateWithFlags: [untimed, "${flag}"]
  - hipEventCreateWithFlags: [plain, hipEventInterprocess]
  - hipEventRecord: [untimed, legacy]
  - {hipEventElapsedTime: [null, untimed, untimed], expect: invalid_value}
  - assert: legacy != hipStreamLegacy and marks(0) != marks(1) and marks(1) == marks(2 - 1)

  # A declared resource that a direct call destroys is not destroyed again, and one may be made anew.
  - hipEventDestroy: marks(0)
  - hipEventDestroy: marks(1)
  - hipEventCreate: marks(1)

  - hipMalloc: [dev, 64]
  - hipPointerGetAttributes: [attributes, dev + 8]
  - print: "type ${attributes.type} on device ${attributes.device}"
  - {hipStreamSynchronize: legacy, within: 10s, measure: synchronizing}
  - {hipHostMalloc: [nothing, 1, hipHostMallocCoherent], when: backend == "hip"}
