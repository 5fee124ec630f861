name: graph-structure
description: A graph's nodes and edges can be added, listed, removed and cloned, and only instantiation refuses a cycle.
tags: [conformance, graphs, errors]

streams: [s]

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [a, g, [], 0]
  - hipGraphAddEmptyNode: [b, g, [a], 1]
  - hipGraphAddEmptyNode: [c, g, [], 0]
  - hipGraphAddEmptyNode: [d, g, [], 0]
  - hipGraphAddDependencies: [g, [a, b], [c, d], 2]
  - cudaGraphAddDependencies: [g, [c], [d], null, 1]
  - hipGraphNodeGetType: [a, kind]
  - assert: kind == hipGraphNodeTypeEmpty

  # Without a list, a query gives the count. With one, it gives as many as fit.
  - let: {count: 0}
  - hipGraphGetNodes: [g, null, count]
  - assert: count == 4
  - let: {count: 5}
  - hipGraphGetNodes: [g, nodes, count]
  - assert: count == 4 and nodes(0) == a and nodes(3) == d and nodes(4) == null
  - hipGraphGetRootNodes: [g, roots, count]
  - assert: count == 1 and roots(0) == a
  - let: {count: 8}
  - hipGraphGetEdges: [g, starts, ends, count]
  - assert: count == 4 and starts(0) == a and ends(0) == b and starts(3) == c and ends(3) == d
  - hipGraphNodeGetDependencies: [d, before, count]
  - assert: count == 2 and before(0) == b and before(1) == c
  - let: {count: 1}
  - hipGraphNodeGetDependentNodes: [a, after, count]
  - assert: count == 1 and after(0) == b

  # A clone has nodes of its own, and does not follow the original.
  - hipGraphClone: [clone, g]
  - hipGraphNodeFindInClone: [cloned_d, d, clone]
  - hipGraphRemoveDependencies: [g, [b], [d], 1]
  - cudaGraphNodeGetDependencies: [d, null, null, count]
  - assert: count == 1 and cloned_d != d
  - cudaGraphNodeGetDependencies: [cloned_d, null, null, count]
  - assert: count == 2
  - cudaGraphRemoveDependencies: [g, [a], [b], null, 1]
  - cudaGraphNodeGetDependentNodes: [a, null, null, count]
  - assert: count == 1
  - hipGraphDestroyNode: c
  - cudaGraphGetEdges: [g, null, null, null, count]
  - assert: count == 0
  - hipGraphGetRootNodes: [g, null, count]
  - assert: count == 3
  - hipGraphAddEmptyNode: [late, g, [], 0]
  - {hipGraphNodeFindInClone: [n, late, clone], expect: invalid_value}
  - {hipGraphNodeFindInClone: [n, a, g], expect: invalid_value}

  - {hipGraphCreate: [null, 0], expect: invalid_value}
  - {hipGraphCreate: [other, 1], expect: invalid_value}
  - {hipGraphClone: [other, null], expect: invalid_value}
  - {hipGraphDestroyNode: null, expect: invalid_value}
  - {hipGraphNodeGetType: [a, null], expect: invalid_value}
  - {hipGraphAddEmptyNode: [null, g, [], 0], expect: invalid_value}
  - {hipGraphAddEmptyNode: [n, g, null, 1], expect: invalid_value}
  - {hipGraphAddEmptyNode: [n, g, [a, a], 2], expect: invalid_value}
  - {hipGraphAddEmptyNode: [n, g, [cloned_d], 1], expect: invalid_value}
  - {hipGraphGetNodes: [null, null, count], expect: invalid_value}
  - {hipGraphGetRootNodes: [g, null, null], expect: invalid_value}
  - {hipGraphGetEdges: [g, starts, null, count], expect: invalid_value}
  - {hipGraphNodeGetDependencies: [null, null, count], expect: invalid_value}
  - {hipGraphNodeGetDependentNodes: [null, null, count], expect: invalid_value}
  - let: {count: 0}
  - {hipGraphGetNodes: [g, nodes, count], expect: {hip: success, otherwise: invalid_value}}
  - {hipGraphRemoveDependencies: [g, [a], [d], 1], expect: invalid_value}
  - {hipGraphAddDependencies: [g, [a], [a], 1], expect: invalid_value}
  - {hipGraphAddDependencies: [g, [a], [cloned_d], 1], expect: invalid_value}
  - hipGraphAddDependencies: [g, [a], [b], 1]
  - {hipGraphAddDependencies: [g, [a], [b], 1], expect: invalid_value}

  - hipGraphDebugDotPrint: [clone, graph.dot, 0]
  - {hipGraphDebugDotPrint: [null, graph.dot, 0], expect: invalid_value}
  - {hipGraphDebugDotPrint: [clone, no-folder/graph.dot, 0], expect: operating_system}

  - hipGraphAddDependencies: [g, [b], [a], 1]
  - {hipGraphInstantiate: [x, g, null, null, 0], expect: invalid_value}
  - {hipGraphInstantiateWithParams: [x, g, {result_out: {save: result}}], expect: invalid_value}
  - assert: result == if(backend == "hip", hipGraphInstantiateError, hipGraphInstantiateInvalidStructure)
  - hipGraphDestroy: g
  - hipGraphDestroy: clone
