description: A kernel in a graph is named by the step that put it there, and by the graph's launch.
matrix:
  what: [overrun, in_a_branch, freed, node_overrun, after_the_free_node, after_the_graph, never_launched]
streams: [s, branch]
events: [forked, joined]
buffers: {data: {size: 1000}}
kernels: {poke: {source: kernels.hip}}
steps:
  - begin_capture: s
  - alloc: {name: own, size: 1000, stream: s}
  - when: what == "in_a_branch"
    repeat: 1
    steps:
      - record: {event: forked, stream: s}
      - wait_event: {event: forked, stream: branch}
      - launch: {kernel: poke, stream: branch, args: [data, 256]}
      - record: {event: joined, stream: branch}
  - launch: {kernel: poke, stream: s, args: [data, 'if(what == "overrun", 250, 0)']}
  - launch: {kernel: poke, stream: s, args: [own, 'if(what == "node_overrun", 250, 0)']}
  - {wait_event: {event: joined, stream: s}, when: what == "in_a_branch"}
  - free: {buffer: own, stream: s}
  - {launch: {kernel: poke, stream: s, args: [own, 1]}, when: what == "after_the_free_node"}
  - end_capture: {stream: s, name: graph}
  - instantiate: {name: replay, graph: graph}
  - {free: data, when: what == "freed"}
  - {launch_graph: {graph: replay, stream: s}, when: what != "never_launched"}
  - launch: {kernel: poke, stream: s, args: [own, 2]}
  - sync: s
