streams: [s]
events: [e]
files: {f: {path: data.bin, flags: [create, write]}}
steps:
  - hipPointerGetAttributes: [attributes, null]
  - assert: attributes.devicePointr == 0
  - assert: attributes == 0
  - assert: attributes.type == hipMemoryTypeDevise
  - assert: s == e
  - assert: s != 3
  - assert: s < s
  - hipMemPoolCreate: [pool, attributes]
  - hipFileHandleRegister: [handle, {handle: {fd: f, hFile: null}}]
  - hipEventCreateWithFlags: [untimed, disable_timing]
  - assert: attributes.reserved == 0
