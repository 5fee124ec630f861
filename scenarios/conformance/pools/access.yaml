name: pool-access
description: A pool's own device can always use it, and another device can once it is given access.
tags: [conformance, memory, pools]

steps:
  - hipMemPoolCreate: [pool, {allocType: hipMemAllocationTypePinned, location: &own {type: hipMemLocationTypeDevice, id: 0}}]
  - hipMemPoolGetAccess: [access, pool, *own]
  - assert: access == hipMemAccessFlagsProtReadWrite
  - hipMemPoolSetAccess: [pool, [&writable {location: *own, flags: hipMemAccessFlagsProtReadWrite}], 1]

  - when: devices >= 2
    steps:
      - hipMemPoolGetAccess: [access, pool, &peer {type: hipMemLocationTypeDevice, id: 1}]
      - assert: access == hipMemAccessFlagsProtNone
      - hipMemPoolSetAccess: [pool, [{location: *peer, flags: hipMemAccessFlagsProtReadWrite}], 1]
      - hipMemPoolGetAccess: [access, pool, *peer]
      - assert: access == hipMemAccessFlagsProtReadWrite
      - {hipMemPoolSetAccess: [pool, [{location: *peer, flags: hipMemAccessFlagsProtNone}], 1], expect: {hip: invalid_device}}
      - hipMemPoolGetAccess: [access, pool, *peer]
      - {assert: access == hipMemAccessFlagsProtNone, when: backend != "hip"}

  - {hipMemPoolGetAccess: [access, null, *own], expect: invalid_value}
  - {hipMemPoolGetAccess: [access, pool, &absent {type: hipMemLocationTypeDevice, id: 99}], expect: invalid_value}
  - {hipMemPoolSetAccess: [null, [*writable], 1], expect: invalid_value}
  - {hipMemPoolSetAccess: [pool, [{<<: *writable, location: *absent}], 1], expect: invalid_device}
  - {hipMemPoolSetAccess: [pool, [{location: *own, flags: hipMemAccessFlagsProtNone}], 1], expect: invalid_device}
  - {hipMemPoolSetAccess: [pool, [{location: *own, flags: hipMemAccessFlagsProtRead}], 1], expect: {hip: success, otherwise: not_supported}}
  - hipMemPoolDestroy: pool
