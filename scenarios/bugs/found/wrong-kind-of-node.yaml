description: A function that sets one kind of node refuses a node of another kind.
tags: [bugs, found, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version <= 702, verdict: fail, reason: HIP casts the node without checking its kind}

buffers: {dev: {size: 64}}

steps:
  - hipGraphCreate: [graph, 0]
  # A memset node has room for a host node's parameters, so the faulty write stays inside it.
  - hipGraphAddMemsetNode: [fill, graph, [], 0, {dst: dev, value: 1, elementSize: 1, width: 64, height: 1}]
  - {hipGraphHostNodeSetParams: [fill, {fn: {steps: []}}], expect: invalid_value}
