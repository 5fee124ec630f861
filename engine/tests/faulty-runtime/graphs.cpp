// Making graphs, and editing them.
#include "graphs.h"

#include <map>
#include <set>

#include "kernels.h"

namespace faulty {
namespace {

struct Graphs {
  std::map<GraphHandle, Nodes> by_handle;
  std::set<GraphHandle> dangling;
  GraphHandle latest = 0;
};

std::size_t index_in(GraphHandle graph, NodeHandle node) {
  require(node.graph == graph && node.index < find_graph(graph).size());
  return node.index;
}

}  // namespace

std::vector<std::size_t> leaves_of(const Nodes& nodes) {
  std::vector<bool> has_dependent(nodes.size());
  for (const Node& node : nodes) {
    for (const std::size_t dependency : node.dependencies) has_dependent[dependency] = true;
  }
  std::vector<std::size_t> leaves;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (!has_dependent[index]) leaves.push_back(index);
  }
  return leaves;
}

GraphHandle create_graph(Nodes nodes) {
  auto& graphs = lasting<Graphs>();
  graphs.by_handle[++graphs.latest] = std::move(nodes);
  return graphs.latest;
}

Nodes& find_graph(GraphHandle graph) { return find_in(lasting<Graphs>().by_handle, graph); }

Node& find_node(NodeHandle node) { return find_graph(node.graph)[index_in(node.graph, node)]; }

bool is_dangling(GraphHandle graph) { return lasting<Graphs>().dangling.count(graph) == 1; }

void add_node(NodeHandle* node, GraphHandle graph, const NodeHandle* dependencies,
              std::size_t count, const std::function<Work()>& make_work) {
  require(node != nullptr && (dependencies != nullptr || count == 0));
  Nodes& nodes = find_graph(graph);
  std::vector<std::size_t> indices(count);
  for (std::size_t i = 0; i < count; ++i) indices[i] = index_in(graph, dependencies[i]);
  Work work = make_work();
  require(std::set(indices.begin(), indices.end()).size() == count);
  *node = {static_cast<std::uint32_t>(graph), static_cast<std::uint32_t>(nodes.size())};
  nodes.push_back({std::move(work), std::move(indices)});
}

EXPORTED Status hipGraphCreate(GraphHandle* graph, unsigned flags) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(graph != nullptr && flags == 0);
    *graph = create_graph({});
  });
}

EXPORTED Status hipGraphClone(GraphHandle* clone, GraphHandle original) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(clone != nullptr);
    *clone = create_graph(find_graph(original));
  });
}

EXPORTED Status hipGraphDestroy(GraphHandle graph) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const Nodes& nodes = find_graph(graph);
    if (has_fault(Fault::kDangle) && !nodes.empty()) lasting<Graphs>().dangling.insert(graph);
    if (!has_fault(Fault::kLeak)) lasting<Graphs>().by_handle.erase(graph);
  });
}

EXPORTED Status hipGraphAddEmptyNode(NodeHandle* node, GraphHandle graph,
                                     const NodeHandle* dependencies, std::size_t count) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    add_node(node, graph, dependencies, count, [] { return Work{}; });
  });
}

EXPORTED Status hipGraphAddKernelNode(NodeHandle* node, GraphHandle graph,
                                      const NodeHandle* dependencies, std::size_t count,
                                      const KernelParameters* parameters) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    add_node(node, graph, dependencies, count, [&] { return kernel_work(parameters); });
  });
}

EXPORTED Status hipGraphKernelNodeSetParams(NodeHandle node, const KernelParameters* parameters) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    Work& work = find_node(node).work;
    work = kernel_work_in_place_of(work, parameters);
  });
}

// The edges before one that is refused stay. Only instantiation refuses a cycle.
EXPORTED Status hipGraphAddDependencies(GraphHandle graph, const NodeHandle* from,
                                        const NodeHandle* to, std::size_t count) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    Nodes& nodes = find_graph(graph);
    require(count == 0 || (from != nullptr && to != nullptr));
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t start = index_in(graph, from[i]);
      const std::size_t end = index_in(graph, to[i]);
      require(start != end && !contains(nodes[end].dependencies, start));
      nodes[end].dependencies.push_back(start);
    }
  });
}

}  // namespace faulty
