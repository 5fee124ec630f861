#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>
#include <vector>

// The test's own threads, so that they are not taken for the runtime's.
struct OwnThreads {
  std::mutex mutex;
  std::set<pid_t> ids;
  // Those that are being started, and are not among the ids yet.
  std::atomic<int> unborn{0};
};

inline OwnThreads& own_threads = *new OwnThreads;

// Threads that run the same steps. A group is never destroyed, since they may run on through exit.
class Group {
 public:
  static inline thread_local Group* own = nullptr;
#if USES(fork_child)
  static inline std::atomic<bool> has_any_started{false};
#endif

#if USES(Barrier)
  // If it `restarts`, its threads are members of their barriers again once they have been joined.
  Group(int count, void (*steps)(int64_t), std::vector<Barrier*> barriers = {},
        bool restarts = false)
      : members_(count), steps_(steps), barriers_(barriers), restarts_(restarts) {}
#else
  Group(int count, void (*steps)(int64_t)) : members_(count), steps_(steps) {}
#endif

  void start(int line = __builtin_LINE()) {
#if USES(catch_stop_orders)
    const Shield shield;
#endif
    const std::lock_guard lock(mutex_);
    if (stage_ == kStarted) fail("the group is already started, and has not been joined", line);
    stage_ = kStarted;
    unready_ = running_ = int(members_.size());
#if USES(fork_child)
    has_any_started = true;
#endif
#if USES(threads_except, catch_stop_orders)
    own_threads.unborn += int(members_.size());
#endif
    for (Member& member : members_) {
      member.group = this;
      if (pthread_create(&member.thread, nullptr, run_member, &member) != 0)
        give_up("cannot create a thread");
    }
  }

  // Each thread says when it has created its resources.
  void ready() {
#if USES(catch_stop_orders)
    const Shield shield;
#endif
#if USES(wait_inside)
    own_position->is_ready = true;
#endif
    if (!is_ready_) --unready_;
    is_ready_ = true;
  }

  void wait_until_ready() {
    wait_until([&] { return unready_ == 0; });
  }

  void join(int line = __builtin_LINE()) {
    if (stage_ == kNeverStarted) fail("the group was never started", line);
    join_if_started(line);
  }

  void join_if_started(int line = __builtin_LINE()) {
    if (own == this) fail("a thread cannot join its own group", line);
    wait_until([&] {
#if USES(catch_stop_orders)
      const Shield shield;
#endif
      const std::lock_guard lock(mutex_);
      if (running_ == 0 && stage_ == kStarted) reap();
      return running_ == 0;
    });
  }
#if USES(ids)

  // With 0 for a thread that is not running.
  ThreadIds ids() const {
#if USES(catch_stop_orders)
    wait_until([] { return own_threads.unborn == 0; });
#endif
    ThreadIds found;
    for (const Member& member : members_) found.push_back(member.id);
    return found;
  }
#endif
#if USES(ids_in)

  ThreadIds ids_in(const Process& process) const {
    const std::atomic<pid_t>* first = shared_ids_ + (&process - all_processes) * members_.size();
    return {first, first + members_.size()};
  }
#endif
#if USES(wait_inside)

  std::vector<Position*> positions() {
    std::vector<Position*> found;
    for (Member& member : members_) found.push_back(&member.position);
    return found;
  }
#endif
#if USES(kill_threads)

  // Does what the calling thread still owes the others, before it dies.
  void abandon() {
    ready();
#if USES(Barrier)
    if (Barrier::last_arrived_at != nullptr) {
      Barrier::last_arrived_at->update([](Barrier::Tally& tally) {
        if (tally.generation == Barrier::last_generation) --tally.arrived;
      });
    }
    while (Barrier::left_so_far < barriers_.size()) barriers_[Barrier::left_so_far]->leave();
#endif
    end_member();
  }
#endif

 private:
  struct Member {
    Group* group;
    pthread_t thread;
#if USES(ids)
    std::atomic<pid_t> id;
#endif
#if USES(wait_inside)
    Position position;
#endif
  };

  static void* run_member(void* data) {
    own = static_cast<Member*>(data)->group;
    index_ = static_cast<Member*>(data) - own->members_.data();
#if USES(ids, ids_in, wait_inside, threads_except, catch_stop_orders)
    own->begin_member();
#endif
    own->steps_(index_);
    own->end_member();
    return nullptr;
  }
#if USES(ids, ids_in, wait_inside, threads_except, catch_stop_orders)

  void begin_member() {
#if USES(ids)
    members_[index_].id = gettid();
#endif
#if USES(ids_in)
    shared_ids_[process_number * members_.size() + index_] = gettid();
#endif
#if USES(wait_inside)
    own_position = &members_[index_].position;
    own_position->serial += own_position->serial % 2;
    own_position->is_ready = own_position->has_ended = false;
#endif
#if USES(threads_except, catch_stop_orders)
    const Shield shield;
    const std::lock_guard lock(own_threads.mutex);
    own_threads.ids.insert(gettid());
    --own_threads.unborn;
#endif
  }
#endif

  void end_member() {
#if USES(catch_stop_orders)
    ++shield_count;
#endif
#if USES(ids)
    members_[index_].id = 0;
#endif
#if USES(ids_in)
    shared_ids_[process_number * members_.size() + index_] = 0;
#endif
#if USES(wait_inside)
    own_position->has_ended = true;
#endif
    --running_;
  }

  void reap() {
    for (Member& member : members_) pthread_join(member.thread, nullptr);
    stage_ = kJoined;
#if USES(Barrier)
    for (Barrier* barrier : barriers_) {
      if (restarts_)
        barrier->update([&](Barrier::Tally& tally) { tally.departed -= members_.size(); });
    }
#endif
  }

  enum Stage { kNeverStarted, kStarted, kJoined };

  static inline thread_local int64_t index_ = 0;
  static inline thread_local bool is_ready_ = false;
  std::vector<Member> members_;
  void (*steps_)(int64_t);
#if USES(Barrier)
  std::vector<Barrier*> barriers_;
  bool restarts_;
#endif
#if USES(ids_in)
  std::atomic<pid_t>* shared_ids_ = shared<std::atomic<pid_t>>(kMostProcesses * members_.size());
#endif
  std::mutex mutex_;
  std::atomic<Stage> stage_{kNeverStarted};
  std::atomic<int> unready_{0}, running_{0};
};
