// Streams, their worker threads, and the default stream's rules.
#include "streams.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <set>
#include <thread>

#include "captures.h"

namespace faulty {

struct Command {
  std::vector<Point> after;
  std::function<void()> run;
  std::chrono::steady_clock::time_point queued;
};

struct Stream {
  StreamFacts facts = {};
  bool is_aloof = false;  // The default stream overlooks it.
  bool is_destroyed = false;
  ThreadId worker = 0;  // Zero until it has started.
  std::deque<Command> queue;
  std::uint64_t submitted = 0;
  std::uint64_t finished = 0;
  std::uint64_t demanded = 0;  // Something has waited for this many commands, or asked about them.
  std::condition_variable has_work;
  std::condition_variable has_finished;
};

namespace {

constexpr std::uintptr_t kLegacyHandle = 1;
constexpr std::uintptr_t kPerThreadHandle = 2;
constexpr unsigned kNonBlockingFlag = 1;
constexpr std::chrono::milliseconds kLongestHold{200};

using SharedStream = std::shared_ptr<Stream>;

struct Streams {
  std::set<SharedStream> working;  // A destroyed stream stays until its work is done.
  std::map<void*, SharedStream> by_handle;
  std::map<int, SharedStream> default_by_device;
  std::uint64_t started = 0;
};

// Whether `abandon` finds work pending must not depend on a thread's speed. So with that fault,
// work starts only once it is demanded. The limit serves a program that only watches memory.
void hold_until_demanded(Lock& lock, Stream& stream) {
  stream.has_work.wait_until(lock, stream.queue.front().queued + kLongestHold, [&] {
    return stream.demanded > stream.finished || stream.is_destroyed;
  });
}

void work_through(const SharedStream& stream) {
  mask_worker_signals();
  Lock lock = lock_runtime();
  stream->worker = thread_id();
  for (;;) {
    stream->has_work.wait(lock, [&] { return !stream->queue.empty() || stream->is_destroyed; });
    if (stream->queue.empty()) break;
    if (is_planted(Fault::kAbandon)) hold_until_demanded(lock, *stream);
    const Command command = std::move(stream->queue.front());
    stream->queue.pop_front();
    for (const Point& point : command.after) wait_for(lock, point);
    lock.unlock();
    command.run();
    lock.lock();
    ++stream->finished;
    stream->has_finished.notify_all();
  }
  lasting<Streams>().working.erase(stream);
}

SharedStream start_stream(Role role) {
  auto stream = std::make_shared<Stream>();
  stream->facts = {++lasting<Streams>().started, open_device(), role};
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

SharedStream find_or_start(std::map<int, SharedStream>& by_device, Role role) {
  SharedStream& stream = by_device[open_device()];
  if (!stream) stream = start_stream(role);
  return stream;
}

SharedStream find_stream(void* handle) {
  auto& streams = lasting<Streams>();
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number <= kLegacyHandle) return find_or_start(streams.default_by_device, Role::kDefault);
  if (number == kPerThreadHandle) {
    thread_local PerThreadStreams own;
    return find_or_start(own.by_device, Role::kBlocking);
  }
  return find_in(streams.by_handle, handle, kInvalidHandle);
}

template <class Filter>
std::vector<Point> pending_work(int device, const Filter& counts) {
  std::vector<Point> points;
  for (const SharedStream& stream : lasting<Streams>().working) {
    if (stream->facts.device == device && stream->finished < stream->submitted && counts(*stream)) {
      points.push_back({stream, stream->submitted});
    }
  }
  return points;
}

// Whether the one is the default stream, and waits for the other.
bool answers_for(const Stream& one, const Stream& other) {
  return one.facts.role == Role::kDefault && other.facts.role == Role::kBlocking && !other.is_aloof;
}

// What a query or a synchronization of the stream covers.
std::vector<Point> outstanding(void* handle) {
  const SharedStream stream = find_stream(handle);
  require_uncaptured(stream->facts);
  permit_unsafe_call();
  return pending_work(stream->facts.device, [&](const Stream& other) {
    return &other == stream.get() || answers_for(*stream, other);
  });
}

void create_stream(void** handle, unsigned flags) {
  const Lock lock = lock_device();
  require(handle != nullptr && flags <= kNonBlockingFlag);
  const SharedStream stream =
      start_stream(flags == kNonBlockingFlag ? Role::kNonBlocking : Role::kBlocking);
  stream->is_aloof = has_fault(Fault::kAloof);
  lasting<Streams>().by_handle[stream.get()] = stream;
  *handle = stream.get();
}

}  // namespace

StreamFacts facts_of(void* handle) { return find_stream(handle)->facts; }

Point enqueue(void* handle, std::function<void()> run, std::vector<Point> after) {
  const SharedStream stream = find_stream(handle);
  const auto is_followed = [&](const Stream& other) {
    return answers_for(*stream, other) ||
           (stream->facts.role == Role::kBlocking && other.facts.role == Role::kDefault);
  };
  for (const Point& point : pending_work(stream->facts.device, is_followed)) after.push_back(point);
  stream->queue.push_back({std::move(after), std::move(run), std::chrono::steady_clock::now()});
  stream->has_work.notify_one();
  return {stream, ++stream->submitted};
}

Point submit(void* handle, const Work& work) {
  return try_capture(facts_of(handle), work) ? Point{} : enqueue(handle, work.run);
}

bool has_passed(const Point& point) {
  return !point.stream || point.stream->finished >= point.commands;
}

bool poll(const Point& point) {
  if (has_passed(point)) return true;
  if (point.stream->demanded < point.commands) {
    point.stream->demanded = point.commands;
    point.stream->has_work.notify_one();
  }
  return false;
}

void wait_for(Lock& lock, const Point& point) {
  while (!poll(point)) point.stream->has_finished.wait(lock);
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
  return call(__func__, [&] { create_stream(stream, 0); });
}

EXPORTED Status hipStreamCreateWithFlags(void** stream, unsigned flags) {
  return call(__func__, [&] { create_stream(stream, flags); });
}

EXPORTED Status hipStreamCreateWithPriority(void** stream, unsigned flags, int /*priority*/) {
  return call(__func__, [&] { create_stream(stream, flags); });
}

EXPORTED Status hipStreamDestroy(void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(lasting<Streams>().by_handle.count(stream) != 0, kInvalidHandle);
    leave_capture(facts_of(stream));
    const auto entry = lasting<Streams>().by_handle.extract(stream);
    if (has_fault(Fault::kAbandon)) {
      for (Command& command : entry.mapped()->queue) command.run = [] {};
    }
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
    const std::vector<Point> points = outstanding(stream);
    require(std::all_of(points.begin(), points.end(), poll) || has_fault(Fault::kEarly), kNotReady);
  });
}

EXPORTED Status hipDeviceSynchronize() {
  return call(__func__, [&] {
    Lock lock = lock_device();
    const int device = open_device();
    refuse_captured([&](const StreamFacts& stream) { return stream.device == device; },
                    kCaptureUnsupported);
    if (!has_fault(Fault::kEarly)) wait_for_device(lock);
  });
}

EXPORTED Status hipLaunchHostFunc(void* stream, void (*function)(void*), void* data) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(function != nullptr);
    const Work work{Work::Kind::kHostFunction, [=] { function(data); }};
    submit(stream, work);
    if (has_fault(Fault::kTwice)) submit(stream, work);
    require(!has_fault(Fault::kDeny));
  });
}

}  // namespace faulty
