description: A user object's destructor runs once the program, its graphs and their copies have all let go of it.
tags: [conformance, graphs, errors]

counters: [destroyed]
streams: [s]

steps:
  - hipUserObjectCreate: [plain, null, {steps: [increment: destroyed]}, 1, hipUserObjectNoDestructorSync]
  - hipUserObjectRetain: [plain, 2]
  - hipUserObjectRelease: [plain, 2]
  - assert: destroyed == 0
  - hipUserObjectRelease: [plain, 1]
  - wait: destroyed == 1

  - hipUserObjectCreate: [object, null, {steps: [increment: destroyed]}, 2, hipUserObjectNoDestructorSync]
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [n, g, [], 0]
  - {hipUserObjectRetain: [object, 0], expect: invalid_value}
  - {hipUserObjectRelease: [null, 1], expect: invalid_value}
  - {hipGraphRetainUserObject: [g, object, 1, 2], expect: invalid_value}
  - {hipGraphReleaseUserObject: [g, object, 0], expect: invalid_value}
  - hipGraphRetainUserObject: [g, object, 2, hipGraphUserObjectMove]
  - hipGraphRetainUserObject: [g, object, 1, 0]
  - hipGraphReleaseUserObject: [g, object, 2]
  - hipGraphClone: [clone, g]
  - hipGraphDestroy: g
  - assert: destroyed == 1
  - hipGraphInstantiate: [x, clone, null, null, 0]
  - hipGraphDestroy: clone
  - hipGraphLaunch: [x, s]
  - sync: s
  - assert: destroyed == 1
  - hipGraphExecDestroy: x
  - wait: destroyed == 2

  - {hipUserObjectCreate: [none, null, null, 1, hipUserObjectNoDestructorSync], expect: invalid_value}
