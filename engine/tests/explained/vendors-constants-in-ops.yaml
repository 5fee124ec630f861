# An op takes the vendors' names of an enum's members, even of those that have no portable name.
matrix: {n: [0, 1]}
steps:
  - {attribute: {name: cudaDevAttrMaxTexture1DWidth}, save: width}
  - {create_event: {name: e, flags: [disable_timing, hipEventDisableSystemFence]}, when: n == 1}
