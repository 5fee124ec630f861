// Executable graphs: their order, their launches and their updates.
#include <map>
#include <optional>
#include <set>

#include "graphs.h"
#include "kernels.h"
#include "streams.h"

namespace faulty {
namespace {

constexpr std::uint64_t kAutoFreeFlag = 1;
constexpr std::uint64_t kNodePriorityFlag = 8;

// Numbered as in hipGraphExecUpdateResult.
enum UpdateResult : int { kUpdated = 0, kOtherTopology = 2, kOtherType = 3, kOtherParameters = 5 };

struct Executable {
  GraphHandle original;
  Nodes nodes;
  std::vector<std::size_t> order;
  Point latest_launch;
};

struct Executables {
  std::map<std::uint64_t, Executable> by_handle;
  std::uint64_t latest = 0;
};

Executable& find_executable(std::uint64_t handle) {
  return find_in(lasting<Executables>().by_handle, handle);
}

NodeHandle handle_of(GraphHandle graph, std::optional<std::size_t> index) {
  if (!index) return {};
  return {static_cast<std::uint32_t>(graph), static_cast<std::uint32_t>(*index)};
}

// Of the nodes that are ready, the newest runs first, so that a missing edge shows every time.
// It leaves out the nodes on a cycle, and those behind one.
std::vector<std::size_t> order_of(const Nodes& nodes) {
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> missing(nodes.size());
  std::set<std::size_t, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::size_t from : nodes[index].dependencies) dependents[from].push_back(index);
    missing[index] = nodes[index].dependencies.size();
    if (missing[index] == 0) ready.insert(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t dependent : dependents[order.back()]) {
      if (--missing[dependent] == 0) ready.insert(dependent);
    }
  }
  return order;
}

// Goes back along the edges between nodes that the order leaves out, until it comes round.
std::size_t node_on_cycle(const Nodes& nodes, const std::vector<std::size_t>& order) {
  const auto is_left_out = [&](std::size_t index) { return !contains(order, index); };
  std::size_t next = 0;
  while (!is_left_out(next)) ++next;
  std::vector<std::size_t> path;
  while (!contains(path, next)) {
    path.push_back(next);
    const auto& dependencies = nodes[next].dependencies;
    next = *std::find_if(dependencies.begin(), dependencies.end(), is_left_out);
  }
  return path.back();
}

void instantiate(std::uint64_t* handle, GraphHandle graph, std::uint64_t flags,
                 NodeHandle* blamed) {
  const Lock lock = lock_device();
  require(handle != nullptr && (flags & ~(kAutoFreeFlag | kNodePriorityFlag)) == 0);
  give_if_wanted(blamed, NodeHandle{});
  permit_unsafe_call();
  const Nodes& nodes = find_graph(graph);
  const std::vector<std::size_t> order = order_of(nodes);
  if (order.size() < nodes.size()) {
    give_if_wanted(blamed, handle_of(graph, node_on_cycle(nodes, order)));
    throw Refusal{kInvalidValue};
  }
  auto& executables = lasting<Executables>();
  *handle = ++executables.latest;
  executables.by_handle[*handle] = {graph, nodes, order, {}};
}

struct Mismatch {
  UpdateResult result;
  std::optional<std::size_t> node;  // The new graph's node that is to blame.
};

// The index of an old node, and that of the new node whose work it takes.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// Pairs the leaves from the newest, and then the dependencies of each pair in their edges' order.
std::optional<Mismatch> pair_nodes(const Nodes& old, const Nodes& fresh, Pairs& pairs) {
  std::vector<std::size_t> old_leaves = leaves_of(old);
  std::vector<std::size_t> fresh_leaves = leaves_of(fresh);
  if (old.size() != fresh.size() || old_leaves.size() > fresh_leaves.size()) {
    return Mismatch{kOtherTopology, {}};
  }
  std::map<std::size_t, std::size_t> partners;
  std::set<std::size_t> taken;
  const auto try_pairing = [&](std::size_t own, std::size_t other) {
    if (partners.count(other) == 1) return partners[other] == own;
    partners[other] = own;
    pairs.emplace_back(own, other);
    return taken.insert(own).second;
  };
  for (; !old_leaves.empty(); old_leaves.pop_back(), fresh_leaves.pop_back()) {
    try_pairing(old_leaves.back(), fresh_leaves.back());
  }
  if (!fresh_leaves.empty()) return Mismatch{kOtherTopology, fresh_leaves.back()};
  for (std::size_t next = 0; next < pairs.size();) {  // The list grows meanwhile.
    const auto [own, other] = pairs[next++];
    const auto& left = old[own].dependencies;
    const auto& right = fresh[other].dependencies;
    if (!std::equal(left.begin(), left.end(), right.begin(), right.end(), try_pairing)) {
      return Mismatch{kOtherTopology, other};
    }
  }
  if (pairs.size() < old.size()) return Mismatch{kOtherTopology, {}};
  return {};
}

// Takes the work of every node, or of none.
std::optional<Mismatch> take_work(Nodes& old, const Nodes& fresh) {
  Pairs pairs;
  if (const auto mismatch = pair_nodes(old, fresh, pairs)) return mismatch;
  for (const auto& [own, other] : pairs) {
    if (old[own].work.kind != fresh[other].work.kind) return Mismatch{kOtherType, other};
    if (old[own].work.shape != fresh[other].work.shape) return Mismatch{kOtherParameters, other};
  }
  for (const auto& [own, other] : pairs) old[own].work = fresh[other].work;
  return {};
}

}  // namespace

EXPORTED Status hipGraphInstantiate(std::uint64_t* executable, GraphHandle graph,
                                    NodeHandle* blamed, char* /*log*/, std::size_t /*log_size*/) {
  return call(__func__, [&] { instantiate(executable, graph, 0, blamed); });
}

EXPORTED Status hipGraphInstantiateWithFlags(std::uint64_t* executable, GraphHandle graph,
                                             std::uint64_t flags) {
  return call(__func__, [&] { instantiate(executable, graph, flags, nullptr); });
}

EXPORTED Status hipGraphExecDestroy(std::uint64_t executable) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    find_executable(executable);
    permit_unsafe_call();
    if (!has_fault(Fault::kLeak)) lasting<Executables>().by_handle.erase(executable);
  });
}

// A launch has its own copy of the work, and follows the same graph's previous launch.
EXPORTED Status hipGraphLaunch(std::uint64_t handle, void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    Executable& executable = find_executable(handle);
    require_uncaptured(facts_of(stream));
    if (is_dangling(executable.original)) crash();
    std::vector<Point> after = {executable.latest_launch};
    std::vector<std::function<void()>> runs;
    for (const std::size_t index : executable.order) {
      const Work& work = executable.nodes[index].work;
      after.push_back(work.prepare());
      runs.push_back(work.run);
    }
    if (has_fault(Fault::kDrop)) return;
    const auto run_all = [runs] {
      for (const auto& run : runs) run();
    };
    executable.latest_launch = enqueue(stream, run_all, after);
  });
}

EXPORTED Status hipGraphExecKernelNodeSetParams(std::uint64_t handle, NodeHandle node,
                                                const KernelParameters* parameters) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    Executable& executable = find_executable(handle);
    require(node.graph == executable.original && node.index < executable.nodes.size());
    Work& work = executable.nodes[node.index].work;
    const Work fresh = kernel_work_in_place_of(work, parameters);
    if (!(has_fault(Fault::kStale) && executable.latest_launch.stream)) work = fresh;
  });
}

EXPORTED Status hipGraphExecUpdate(std::uint64_t executable, GraphHandle graph, NodeHandle* blamed,
                                   UpdateResult* result) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const auto mismatch = take_work(find_executable(executable).nodes, find_graph(graph));
    give_if_wanted(result, mismatch ? mismatch->result : kUpdated);
    give_if_wanted(blamed, mismatch ? handle_of(graph, mismatch->node) : NodeHandle{});
    require(!mismatch, kGraphUpdateFailure);
  });
}

}  // namespace faulty
