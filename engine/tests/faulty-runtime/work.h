// Work: what a stream or a graph's node is given to do.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace faulty {

struct Stream;

// The moment at which a stream has finished this many commands. Without a stream, it has passed.
struct Point {
  std::shared_ptr<Stream> stream;
  std::uint64_t commands = 0;
};

struct Work {
  enum class Kind { kEmpty, kKernel, kCopy, kFill, kHostFunction, kEventWait };

  Kind kind = Kind::kEmpty;
  std::function<void()> run = [] {};
  // What an update of an executable graph may not change.
  std::vector<std::size_t> shape = {};
  // Each launch of a graph calls it, with the runtime's lock. It refuses the launch if the work
  // needs something that is gone, and gives a point that the launch waits for.
  std::function<Point()> prepare = [] { return Point{}; };
};

}  // namespace faulty
