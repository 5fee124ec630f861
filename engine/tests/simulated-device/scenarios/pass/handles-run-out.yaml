description: Handles cannot take more than the GPU's 8 GiB.
params: {size: 5GiB}

steps:
  - hipMemCreate: [first, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
  - hipMemCreate: [second, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
    expect: out_of_memory
  - hipMemRelease: first
  - hipMemCreate: [third, size, {type: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, 0]
