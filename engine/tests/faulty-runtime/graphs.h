// Graphs: nodes of work, each with the nodes that it depends on.
#pragma once

#include "call.h"
#include "work.h"

namespace faulty {

struct Node {
  Work work;
  std::vector<std::size_t> dependencies;  // Their indices, in the order of the edges' making.
};

using Nodes = std::vector<Node>;

// A graph's number, which is never used again.
using GraphHandle = std::uint64_t;

// It is as wide as the pointer that callers take it for. A clone keeps the indices.
struct NodeHandle {
  std::uint32_t graph;
  std::uint32_t index;
};

// The indices of the nodes that nothing depends on, oldest first.
std::vector<std::size_t> leaves_of(const Nodes& nodes);

// The functions below need the runtime's lock.

GraphHandle create_graph(Nodes nodes);
Nodes& find_graph(GraphHandle graph);
Node& find_node(NodeHandle node);

// Whether the graph was destroyed by a call with the fault `dangle`.
bool is_dangling(GraphHandle graph);

// Makes the work only once the other arguments have been checked.
void add_node(NodeHandle* node, GraphHandle graph, const NodeHandle* dependencies,
              std::size_t count, const std::function<Work()>& make_work);

}  // namespace faulty
