description: A count that is larger than its list never reaches the runtime.
matrix:
  fault: [short_list, short_output, past_the_array]
handles: {pair: {kind: graph_node, count: 2}}
streams: [s]
buffers: {dev: {size: 64}}
steps:
  - let: {three: 3}
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [pair(0), g, [], 0]
  - {when: fault == "short_list", hipGraphAddEmptyNode: [node, g, [pair(0)], three], expect: any}
  - {when: fault == "short_output", hipGraphGetNodes: [g, pair, three], expect: any}
  - {when: fault == "past_the_array", hipGraphAddEmptyNode: [pair(three), g, [], 0], expect: any}
