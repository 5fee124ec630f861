tags: [quick]
params: {rounds: 1}
matrix: {size: [4, 8]}
buffers: {dev: {size: size}}
steps: [{repeat: rounds, steps: [memset: {buffer: dev, value: 1}]}]
