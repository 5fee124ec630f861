# Whoever includes this gets its routines, and nothing else: not its resources, its steps or its assertion.
streams: [s]
buffers: {dev: {size: 1}, only_here: {size: 1}}
routines:
  upload:
    params: [target, source]
    steps: [memcpy: {to: target, from: source}]
steps: [fail: the included file's steps ran]
assert: false
