handles:
  nodes: {kind: graph_nod, count: 4}
  kindless: {count: 4}
steps: []
