// Streams, their worker threads, and the default stream's rules.
#include "streams.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <set>
#include <thread>

namespace faulty {

struct Command {
  std::vector<Point> after;
  std::function<void()> work;
};

// `kBlocking` streams and their device's `kDefault` stream wait for each other's earlier work.
enum class Kind { kDefault, kBlocking, kNonBlocking, kPerThread };

struct Stream {
  int device = 0;
  Kind kind = Kind::kBlocking;
  bool is_destroyed = false;
  ThreadId worker = 0;  // Zero until it has started.
  std::deque<Command> queue;
  std::uint64_t submitted = 0;
  std::uint64_t finished = 0;
  std::condition_variable has_work;
  std::condition_variable has_finished;
};

namespace {

constexpr std::uintptr_t kPerThreadHandle = 2;
constexpr unsigned kNonBlockingFlag = 1;

using SharedStream = std::shared_ptr<Stream>;

struct Streams {
  std::set<SharedStream> working;  // A destroyed stream stays until its work is done.
  std::map<void*, SharedStream> by_handle;
  std::map<int, SharedStream> default_by_device;
};

void work_through(const SharedStream& stream) {
  mask_worker_signals();
  Lock lock = lock_runtime();
  stream->worker = thread_id();
  for (;;) {
    stream->has_work.wait(lock, [&] { return !stream->queue.empty() || stream->is_destroyed; });
    if (stream->queue.empty()) break;
    const Command command = std::move(stream->queue.front());
    stream->queue.pop_front();
    for (const Point& point : command.after) wait_for(lock, point);
    lock.unlock();
    command.work();
    lock.lock();
    ++stream->finished;
    stream->has_finished.notify_all();
  }
  lasting<Streams>().working.erase(stream);
}

SharedStream start_stream(Kind kind) {
  auto stream = std::make_shared<Stream>();
  stream->device = open_device();
  stream->kind = kind;
  std::thread(work_through, stream).detach();
  lasting<Streams>().working.insert(stream);
  return stream;
}

void retire(Stream& stream) {
  stream.is_destroyed = true;
  stream.has_work.notify_one();
}

struct PerThreadStreams {
  std::map<int, SharedStream> by_device;

  ~PerThreadStreams() {
    const Lock lock = lock_runtime();
    for (const auto& [device, stream] : by_device) {
      if (stream) retire(*stream);
    }
  }
};

SharedStream find_or_start(std::map<int, SharedStream>& by_device, Kind kind) {
  SharedStream& stream = by_device[open_device()];
  if (!stream) stream = start_stream(kind);
  return stream;
}

SharedStream find_stream(void* handle) {
  auto& streams = lasting<Streams>();
  if (handle == nullptr) return find_or_start(streams.default_by_device, Kind::kDefault);
  if (reinterpret_cast<std::uintptr_t>(handle) == kPerThreadHandle) {
    thread_local PerThreadStreams own;
    return find_or_start(own.by_device, Kind::kPerThread);
  }
  const auto found = streams.by_handle.find(handle);
  require(found != streams.by_handle.end(), kInvalidHandle);
  return found->second;
}

template <class Filter>
std::vector<Point> pending_work(int device, const Filter& counts) {
  std::vector<Point> points;
  for (const SharedStream& stream : lasting<Streams>().working) {
    if (stream->device == device && stream->finished < stream->submitted && counts(*stream)) {
      points.push_back({stream, stream->submitted});
    }
  }
  return points;
}

bool blocks_default(const Stream& stream) {
  return stream.kind == Kind::kBlocking || stream.kind == Kind::kPerThread;
}

// What a query or a synchronization of the stream covers.
std::vector<Point> outstanding(void* handle) {
  const SharedStream stream = find_stream(handle);
  return pending_work(stream->device, [&](const Stream& other) {
    return &other == stream.get() || (stream->kind == Kind::kDefault && blocks_default(other));
  });
}

void create(void** handle, unsigned flags) {
  const Lock lock = lock_device();
  require(handle != nullptr && flags <= kNonBlockingFlag);
  const SharedStream stream =
      start_stream(flags == kNonBlockingFlag ? Kind::kNonBlocking : Kind::kBlocking);
  lasting<Streams>().by_handle[stream.get()] = stream;
  *handle = stream.get();
}

}  // namespace

Point submit(void* handle, std::function<void()> work, const Point& after) {
  const SharedStream stream = find_stream(handle);
  std::vector<Point> points = pending_work(stream->device, [&](const Stream& other) {
    return (stream->kind == Kind::kDefault && blocks_default(other)) ||
           (other.kind == Kind::kDefault && blocks_default(*stream));
  });
  points.push_back(after);
  stream->queue.push_back({std::move(points), std::move(work)});
  stream->has_work.notify_one();
  return {stream, ++stream->submitted};
}

bool has_passed(const Point& point) {
  return !point.stream || point.stream->finished >= point.commands;
}

void wait_for(Lock& lock, const Point& point) {
  while (!has_passed(point)) point.stream->has_finished.wait(lock);
}

void wait_for_device(Lock& lock) {
  const auto every = [](const Stream& /*stream*/) { return true; };
  for (const Point& point : pending_work(open_device(), every)) wait_for(lock, point);
}

void wait_for_live_workers(Lock& lock) {
  const auto is_awaited = [](const SharedStream& stream) {
    return stream->finished < stream->submitted &&
           (has_fault(Fault::kBlind) || stream->worker == 0 || is_alive(stream->worker));
  };
  const auto& working = lasting<Streams>().working;
  while (std::any_of(working.begin(), working.end(), is_awaited)) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
  }
}

EXPORTED Status hipStreamCreate(void** stream) {
  return call(__func__, [&] { create(stream, 0); });
}

EXPORTED Status hipStreamCreateWithFlags(void** stream, unsigned flags) {
  return call(__func__, [&] { create(stream, flags); });
}

EXPORTED Status hipStreamCreateWithPriority(void** stream, unsigned flags, int /*priority*/) {
  return call(__func__, [&] { create(stream, flags); });
}

EXPORTED Status hipStreamDestroy(void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const auto entry = lasting<Streams>().by_handle.extract(stream);
    require(!entry.empty(), kInvalidHandle);
    if (!has_fault(Fault::kLeak)) retire(*entry.mapped());
  });
}

EXPORTED Status hipStreamSynchronize(void* stream) {
  return call(__func__, [&] {
    Lock lock = lock_device();
    for (const Point& point : outstanding(stream)) {
      if (!has_fault(Fault::kEarly)) wait_for(lock, point);
    }
  });
}

EXPORTED Status hipStreamQuery(void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(!has_fault(Fault::kLate), kNotReady);
    require(outstanding(stream).empty() || has_fault(Fault::kEarly), kNotReady);
  });
}

EXPORTED Status hipDeviceSynchronize() {
  return call(__func__, [&] {
    Lock lock = lock_device();
    if (!has_fault(Fault::kEarly)) wait_for_device(lock);
  });
}

EXPORTED Status hipLaunchHostFunc(void* stream, void (*function)(void*), void* data) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(function != nullptr);
    submit(stream, [=] { function(data); });
    if (has_fault(Fault::kTwice)) submit(stream, [=] { function(data); });
    require(!has_fault(Fault::kDeny));
  });
}

}  // namespace faulty
