buffers: {host: {size: 64, memory: pageable}}
steps:
  - fill: {buffer: host}
  - fill: {buffer: host, value: 1, file: data-files.yaml}
  - check: {buffer: host, count: 1, file: data-files.yaml}
  - check: {buffer: host, file: .}
