routines:
  # `access` is a hipMemAccessFlags, for device 0.
  allow:
    params: [at, size, access]
    steps:
      - hipMemSetAccess: [at, size, [{location: {type: hipMemLocationTypeDevice}, flags: access}], 1]
