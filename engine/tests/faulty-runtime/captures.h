// Stream capture: which streams' work becomes a graph's nodes, and what spoils that.
#pragma once

#include <optional>

#include "call.h"
#include "work.h"

namespace faulty {

// `kBlocking` streams and their device's `kDefault` stream wait for each other's earlier work.
enum class Role { kDefault, kBlocking, kNonBlocking };

// What a capture knows of a stream, which may be destroyed before the capture ends.
struct StreamFacts {
  std::uint64_t identity;
  int device;
  Role role;
};

// A stream's place in a capture, which an event that is recorded there keeps.
struct Position {
  std::uint64_t capture;
  std::vector<std::size_t> follows;  // The nodes that the stream's next work depends on.
};

// The functions below need the runtime's lock. A refusal spoils the captures that cause it.

// Nothing if the stream is not being captured. Refuses a stream that cannot be given work now.
std::optional<Position> position_of(const StreamFacts& stream);

// Makes a node of the work if the stream is being captured, and says whether it is.
bool try_capture(const StreamFacts& stream, const Work& work);

// Makes the stream wait for a captured event, which pulls it into that capture.
void join_capture(const StreamFacts& stream, const Position& position);

// Whether the capture that has this position has not ended.
bool is_open(const Position& position);

// For a stream that is destroyed. A capture that began there ends, and any other goes on without
// it.
void leave_capture(const StreamFacts& stream);

// Refuses a call if a capture has one of these streams.
void refuse_captured(const std::function<bool(const StreamFacts&)>& is_affected, Status status);

// For what cannot be captured, and what the default stream cannot do beside a capture.
void require_uncaptured(const StreamFacts& stream);

// The host cannot ask about an event that was recorded in a capture, even after its end.
[[noreturn]] void refuse_captured_event(const Position& position);

// For a call that allocates, frees or waits, which a capture's mode may forbid.
void permit_unsafe_call();

}  // namespace faulty
