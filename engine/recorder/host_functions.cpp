#include "host_functions.h"

#include <chrono>

#include "trace.h"
#include "transfers.h"

namespace recorder {
namespace {

struct Ticket {
  Word function;
  Word data;
  Word call;
  bool may_run_again;  // A graph may hold it, so it is never freed.
};

thread_local bool is_running = false;

template <class... Leading>
void run_timed(Leading... leading, Ticket* ticket) {
  const Ticket own = *ticket;
  if (!own.may_run_again) delete ticket;
  constexpr Word kNeverReturned = ~Word{0};
  const Word run[] = {own.function, kNeverReturned};
  const std::string_view bytes(reinterpret_cast<const char*>(run), sizeof run);
  Word* const noted = is_recording() ? add_note(Tag::kHostRun, own.call, bytes) : nullptr;
  const auto start = std::chrono::steady_clock::now();
  is_running = true;
  pointer_at<void(Leading..., Word)>(own.function)(leading..., own.data);
  is_running = false;
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
  if (noted != nullptr) noted[1] = took.count();
}

void run_host_function(Ticket* ticket) { run_timed<>(ticket); }

void run_stream_callback(void* stream, int status, Ticket* ticket) {
  run_timed<void*, int>(stream, status, ticket);
}

}  // namespace

void time_host_function(const Function& function, Word* words, Word call) {
  if (!function.calls_host()) return;
  const Word address = words[function.roles[0]];
  const Word data = words[function.roles[1]];
  if (address == 0) return;
  words[function.roles[1]] = word_of(new Ticket{address, data, call, is_any_stream_captured()});
  words[function.roles[0]] = function.role == Role::kCallHost
                                 ? reinterpret_cast<Word>(&run_host_function)
                                 : reinterpret_cast<Word>(&run_stream_callback);
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the runtime hands the ticket back.

bool is_in_host_function() { return is_running; }

}  // namespace recorder
