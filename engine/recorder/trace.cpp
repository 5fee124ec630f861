#include "trace.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

namespace recorder {
namespace {

constexpr Word kHeaderBytes = 64 << 10;
constexpr Word kChunkBytes = 16 << 10;
// The file grows by a slab at a time. Larger ones save system calls, and hold a call up for longer.
constexpr Word kSmallestSlab = 256 << 10;
constexpr Word kLargestSlab = 2 << 20;
constexpr Word kLargestInlinePiece = 4096;
constexpr Word kLargestTrace = Word{1} << 40;
constexpr unsigned kMostParameters = 256;

constexpr Word kNotesThread = 1;
constexpr Word kMainThread = 2;
constexpr Word kIsStored = 1 << 8;
constexpr Word kIsInHostFunction = 1 << 9;

enum Stop : Word { kGoesOn, kAtLimit, kCannotWrite };

struct Question {
  std::atomic<Word> asked;
  std::atomic<Word> answered;
  Stored code;
  Word symbol_size;
  Word parameter_count;  // More than `kMostParameters` if the runner cannot tell.
  Word sizes[kMostParameters];
  char symbol[48 << 10];
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the clock has its cache line alone.
struct Header {
  Word runner;
  Word limit;
  Word keeps_data;
  std::atomic<Word> application;
  std::atomic<Word> other_processes;
  std::atomic<Word> stop;
  std::atomic<Word> clock_at_stop;
  // Counts the beginnings and the ends of calls.
  alignas(64) std::atomic<Word> clock;
  alignas(64) Question question;
};

static_assert(sizeof(Header) <= kHeaderBytes);

enum class Standing { kUntried, kRecording, kExcluded };

std::atomic<Standing> standing = Standing::kUntried;
Header* header = nullptr;

// It is open only while it is used, since an application may close any descriptor.
class File {
 public:
  explicit File(const std::string& path) : descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

void stop(Stop reason) {
  Word none = kGoesOn;
  if (header->stop.compare_exchange_strong(none, reason)) header->clock_at_stop = header->clock++;
}

class Files {
 public:
  Standing claim() {
    const std::lock_guard lock(chunk_mutex_);
    if (standing == Standing::kUntried) {
      standing = is_first_to_open() ? Standing::kRecording : Standing::kExcluded;
    }
    return standing;
  }

  // A mapped page with no room behind it would end the application, so room is taken first.
  // Writing gives the pages in large pieces, which makes it faster than `fallocate`.
  Word* new_chunk() {
    const std::lock_guard lock(chunk_mutex_);
    char* const next = reinterpret_cast<char*>(header) + chunks_end_;
    if (chunks_end_ == room_end_) {
      const Word slab = std::clamp(room_end_ - kHeaderBytes, kSmallestSlab, kLargestSlab);
      if (!charge(slab)) return nullptr;
      static char zeros[kLargestSlab];
      if (room_end_ + slab > mapped_ || !write_at(trace_path_, room_end_, zeros, slab)) {
        stop(kCannotWrite);
        return nullptr;
      }
      constexpr int kPopulateForWriting = 23;
      madvise(next, slab, kPopulateForWriting);
      room_end_ += slab;
    }
    chunks_end_ += kChunkBytes;
    return reinterpret_cast<Word*>(next);
  }

  // The system call finds out whether the bytes can be read, so it comes before the hash.
  std::optional<Stored> store(const char* bytes, Word size) {
    if (!is_readable(bytes, size) || !charge(size)) return {};
    const Word offset = store_end_.fetch_add(size);
    std::optional<Stored> stored;
    if (write_at(store_path_, offset, bytes, size)) {
      const std::size_t hash = std::hash<std::string_view>()({bytes, size});
      const std::lock_guard lock(store_mutex_);
      stored = Stored{offsets_.try_emplace({hash, size}, offset).first->second, size};
    }
    Word end = offset + size;
    const bool is_unused = !stored || stored->offset != offset;
    if (is_unused && store_end_.compare_exchange_strong(end, offset)) used_ -= size;
    return stored;
  }

 private:
  bool is_first_to_open() {
    const char* const folder = std::getenv("SCENARIO_RUNNER_RECORDING");
    if (folder == nullptr) return false;
    trace_path_ = std::string(folder) + "/trace";
    store_path_ = std::string(folder) + "/store";
    const File trace(trace_path_);
    Word limit = 0;
    if (pread(trace.descriptor(), &limit, sizeof limit, offsetof(Header, limit)) <= 0) return false;
    mapped_ = kHeaderBytes + std::min(limit, kLargestTrace);
    void* const start =
        mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_SHARED, trace.descriptor(), 0);
    if (start == MAP_FAILED) {
      std::perror("scenario-runner cannot map its recording");
      return false;
    }
    madvise(start, mapped_, MADV_DONTDUMP);
    header = static_cast<Header*>(start);
    pthread_atfork(nullptr, nullptr, [] { standing = Standing::kUntried; });
    Word nobody = 0;
    if (header->application.compare_exchange_strong(nobody, getpid())) return true;
    header->other_processes++;
    return false;
  }

  // A size that is far too large must not count toward the limit.
  static bool is_readable(const char* bytes, Word size) {
    const Word page = sysconf(_SC_PAGESIZE);
    const Word start = word_of(bytes) / page * page;
    return msync(pointer_at<void>(start), word_of(bytes) + size - start, MS_ASYNC) == 0;
  }

  bool charge(Word size) {
    if (used_.fetch_add(size) + size > header->limit) stop(kAtLimit);
    return header->stop == kGoesOn;
  }

  static bool write_at(const std::string& path, Word offset, const char* bytes, Word size) {
    const File file(path);
    for (Word done = 0; done < size;) {
      const ssize_t count =
          pwrite(file.descriptor(), bytes + done, size - done, static_cast<off_t>(offset + done));
      if (count > 0) {
        done += count;
      } else if (errno != EINTR) {
        if (errno != EFAULT) stop(kCannotWrite);
        return false;
      }
    }
    return true;
  }

  std::string trace_path_;
  std::string store_path_;
  std::atomic<Word> used_ = 0;

  std::mutex chunk_mutex_;
  Word mapped_ = 0;
  Word chunks_end_ = kHeaderBytes;
  Word room_end_ = kHeaderBytes;

  std::mutex store_mutex_;
  std::atomic<Word> store_end_ = 0;
  std::map<std::pair<std::size_t, Word>, Word> offsets_;  // By hash and size.
};

// The records of one thread.
struct Strand {
  Word thread = 0;
  Word* next = nullptr;
  Word* end = nullptr;

  Word* reserve(Word words) {
    if (static_cast<Word>(end - next) < words) {
      Word* const chunk = the<Files>().new_chunk();
      if (chunk == nullptr) return nullptr;
      if (thread == 0) thread = number_of_new_thread();
      chunk[0] = thread;
      next = chunk + 1;
      end = chunk + kChunkBytes / sizeof(Word);
    }
    next += words;
    return next - words;
  }

  static Word number_of_new_thread() {
    static std::atomic<Word> latest = kMainThread;
    return syscall(SYS_gettid) == getpid() ? kMainThread : ++latest;
  }

  // `contents` are the bytes themselves, or else their offset in the store.
  Word* add(Word kind, Word address, Word size, std::string_view contents) {
    const Word words = 3 + (contents.size() + sizeof(Word) - 1) / sizeof(Word);
    Word* const record = reserve(words);
    if (record == nullptr) return nullptr;
    record[1] = address;
    record[2] = size;
    std::memcpy(record + 3, contents.data(), contents.size());
    // The head comes last, so that a record is whole or absent whenever the process dies.
    __atomic_store_n(record, kind | words << 32, __ATOMIC_RELEASE);
    return record + 3;
  }

  void add(Tag tag, Word address, Stored bytes) {
    const std::string_view offset(reinterpret_cast<const char*>(&bytes.offset), sizeof(Word));
    add(static_cast<Word>(tag) | kIsStored, address, bytes.size, offset);
  }
};

thread_local Strand own_strand;

struct Notes {
  std::mutex mutex;
  Strand strand{kNotesThread};
};

}  // namespace

bool is_recording() {
  Standing now = standing.load(std::memory_order_acquire);
  if (now == Standing::kUntried) now = the<Files>().claim();
  return now == Standing::kRecording && header->stop.load(std::memory_order_relaxed) == kGoesOn;
}

bool keeps_data() { return header->keeps_data != 0; }

CallRecord* begin_call(const Function& function, const Word* words, bool is_in_host_function) {
  const Word size = sizeof(CallRecord) / sizeof(Word) + function.parameter_count;
  auto* const record = reinterpret_cast<CallRecord*>(own_strand.reserve(size));
  if (record == nullptr) return nullptr;
  std::memcpy(static_cast<void*>(record + 1), words, function.parameter_count * sizeof(Word));
  record->begin = ++header->clock;
  const Word kind = static_cast<Word>(Tag::kCall) | (is_in_host_function ? kIsInHostFunction : 0);
  record->head.store(kind | function.number << 16 | size << 32, std::memory_order_release);
  return record;
}

void end_call(CallRecord& record, Word result) {
  record.result = result;
  record.end.store(++header->clock, std::memory_order_release);
}

std::optional<Stored> store(Word address, Word size) {
  return the<Files>().store(pointer_at<const char>(address), size);
}

bool add_piece(Tag tag, Word address, Word size) {
  if (size <= kLargestInlinePiece) {
    const std::string_view bytes(pointer_at<const char>(address), size);
    return own_strand.add(static_cast<Word>(tag), address, size, bytes) != nullptr;
  }
  const std::optional<Stored> stored = store(address, size);
  if (stored) add_piece(tag, address, *stored);
  return stored.has_value();
}

void add_piece(Tag tag, Word address, Stored bytes) { own_strand.add(tag, address, bytes); }

Word* add_note(Tag tag, Word subject, std::string_view bytes) {
  if (bytes.size() > kLargestInlinePiece) {
    if (const auto stored = store(word_of(bytes.data()), bytes.size())) {
      add_note(tag, subject, *stored);
    }
    return nullptr;
  }
  const std::lock_guard lock(the<Notes>().mutex);
  return the<Notes>().strand.add(static_cast<Word>(tag), subject, bytes.size(), bytes);
}

void add_note(Tag tag, Word subject, Stored bytes) {
  const std::lock_guard lock(the<Notes>().mutex);
  the<Notes>().strand.add(tag, subject, bytes);
}

std::optional<std::vector<unsigned>> ask_for_parameters(Stored code, std::string_view symbol) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Question& question = header->question;
  if (symbol.size() > sizeof question.symbol) return {};
  question.code = code;
  question.symbol_size = symbol.copy(question.symbol, symbol.size());
  for (const Word serial = ++question.asked; question.answered != serial; usleep(200)) {
    const bool is_runner_gone = kill(static_cast<pid_t>(header->runner), 0) != 0 && errno == ESRCH;
    if (is_runner_gone || header->stop != kGoesOn) return {};
  }
  if (question.parameter_count > kMostParameters) return {};
  return std::vector<unsigned>(question.sizes, question.sizes + question.parameter_count);
}

}  // namespace recorder
