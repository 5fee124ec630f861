// The captures that have begun and not ended.
#include "captures.h"

#include <list>

#include "graphs.h"
#include "streams.h"

namespace faulty {
namespace {

// Numbered as in hipStreamCaptureMode and hipStreamCaptureStatus.
enum Mode : int { kGlobal, kThreadLocal, kRelaxed };
enum CaptureStatus : int { kNotCaptured, kActive, kInvalidated };

struct Member {
  StreamFacts stream;
  std::vector<std::size_t> follows;
};

struct Capture {
  std::uint64_t serial;
  Mode mode;
  ThreadId thread;
  std::vector<Member> members;  // The stream that began it comes first.
  Nodes nodes = {};
  bool is_spoiled = false;
  std::vector<std::size_t> unlinked = {};  // The fault `unlink` joined these without an edge.

  Member* member(const StreamFacts& stream) {
    for (Member& member : members) {
      if (member.stream.identity == stream.identity) return &member;
    }
    return nullptr;
  }

  bool has_any(const std::function<bool(const StreamFacts&)>& is_wanted) const {
    return std::any_of(members.begin(), members.end(),
                       [&](const Member& member) { return is_wanted(member.stream); });
  }

  // Whether work in that stream would have to be ordered against the capture.
  bool is_implied_by(const StreamFacts& stream) const {
    return stream.role == Role::kDefault && has_any([&](const StreamFacts& own) {
             return own.role == Role::kBlocking && own.device == stream.device;
           });
  }

  // Whether the first stream has waited for all that the others did.
  bool is_joined() const {
    const std::vector<std::size_t> leaves = leaves_of(nodes);
    return std::all_of(leaves.begin(), leaves.end(), [&](std::size_t leaf) {
      return contains(members[0].follows, leaf) || contains(unlinked, leaf);
    });
  }
};

struct Captures {
  std::list<Capture> open;
  std::uint64_t begun = 0;
};

Capture* find_capture(const std::function<bool(Capture&)>& is_wanted) {
  for (Capture& capture : lasting<Captures>().open) {
    if (is_wanted(capture)) return &capture;
  }
  return nullptr;
}

Capture* capture_holding(const StreamFacts& stream) {
  return find_capture([&](Capture& capture) { return capture.member(stream) != nullptr; });
}

// Refuses the call if any capture is affected.
void spoil(const std::function<bool(Capture&)>& is_affected, Status status) {
  for (Capture& capture : lasting<Captures>().open) {
    if (is_affected(capture)) capture.is_spoiled = true;
  }
  require(find_capture(is_affected) == nullptr, status);
}

// The capture that takes the stream's work, or null.
Capture* capture_taking(const StreamFacts& stream) {
  spoil([&](Capture& capture) { return capture.is_implied_by(stream); }, kCaptureImplicit);
  Capture* const capture = capture_holding(stream);
  require(capture == nullptr || !capture->is_spoiled, kCaptureInvalidated);
  return capture;
}

GraphHandle end_capture(const StreamFacts& stream) {
  Capture* const found = capture_holding(stream);
  require(found != nullptr, kIllegalState);
  if (found->members[0].stream.identity != stream.identity) {
    found->is_spoiled = true;
    throw Refusal{kCaptureUnmatched};
  }
  Capture capture = std::move(*found);
  lasting<Captures>().open.remove_if([&](const Capture& open) { return &open == found; });
  require(capture.mode == kRelaxed || capture.thread == thread_id(), kCaptureWrongThread);
  require(!capture.is_spoiled, kCaptureInvalidated);
  require(capture.is_joined(), kCaptureUnjoined);
  return create_graph(std::move(capture.nodes));
}

}  // namespace

std::optional<Position> position_of(const StreamFacts& stream) {
  Capture* const capture = capture_taking(stream);
  if (capture == nullptr) return {};
  return Position{capture->serial, capture->member(stream)->follows};
}

bool try_capture(const StreamFacts& stream, const Work& work) {
  Capture* const capture = capture_taking(stream);
  if (capture == nullptr) return false;
  std::vector<std::size_t>& follows = capture->member(stream)->follows;
  capture->nodes.push_back({work, follows});
  follows = {capture->nodes.size() - 1};
  return true;
}

void join_capture(const StreamFacts& stream, const Position& position) {
  const auto is_wanted = [&](Capture& capture) { return capture.serial == position.capture; };
  Capture* const own = capture_taking(stream);
  if (own != nullptr && !is_wanted(*own)) {
    spoil([&](Capture& capture) { return &capture == own || is_wanted(capture); }, kCaptureMerge);
  }
  if (stream.role == Role::kDefault) spoil(is_wanted, kCaptureImplicit);
  Capture* const capture = find_capture(is_wanted);
  require(capture != nullptr && !capture->is_spoiled);
  if (own == nullptr) capture->members.push_back({stream, {}});
  Member* const member = capture->member(stream);
  const bool unlinks = has_fault(Fault::kUnlink) && member == capture->members.data();
  std::vector<std::size_t>& follows = unlinks ? capture->unlinked : member->follows;
  for (const std::size_t node : position.follows) {
    if (!contains(follows, node)) follows.push_back(node);
  }
}

bool is_open(const Position& position) {
  return find_capture([&](Capture& it) { return it.serial == position.capture; }) != nullptr;
}

void leave_capture(const StreamFacts& stream) {
  lasting<Captures>().open.remove_if(
      [&](Capture& capture) { return capture.member(stream) == capture.members.data(); });
  if (Capture* const capture = capture_holding(stream)) {
    capture->member(stream)->stream.role = Role::kNonBlocking;
  }
}

void refuse_captured(const std::function<bool(const StreamFacts&)>& is_affected, Status status) {
  spoil([&](Capture& capture) { return capture.has_any(is_affected); }, status);
}

void require_uncaptured(const StreamFacts& stream) {
  spoil([&](Capture& capture) { return capture.member(stream) != nullptr; }, kCaptureUnsupported);
  capture_taking(stream);
}

void refuse_captured_event(const Position& position) {
  spoil([&](Capture& capture) { return capture.serial == position.capture; }, kCapturedEvent);
  throw Refusal{kInvalidValue};
}

void permit_unsafe_call() {
  const auto forbids = [](Capture& capture) {
    return capture.mode == kGlobal ||
           (capture.mode == kThreadLocal && capture.thread == thread_id());
  };
  spoil(forbids, kCaptureUnsupported);
}

EXPORTED Status hipStreamBeginCapture(void* handle, Mode mode) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const StreamFacts stream = facts_of(handle);
    require(mode >= kGlobal && mode <= kRelaxed);
    require(stream.role != Role::kDefault, kCaptureUnsupported);
    require(capture_holding(stream) == nullptr, kIllegalState);
    auto& captures = lasting<Captures>();
    captures.open.push_back({++captures.begun, mode, thread_id(), {{stream, {}}}});
  });
}

EXPORTED Status hipStreamEndCapture(void* handle, GraphHandle* graph) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const StreamFacts stream = facts_of(handle);
    give_if_wanted(graph, GraphHandle{});
    give_if_wanted(graph, end_capture(stream));
  });
}

EXPORTED Status hipStreamIsCapturing(void* handle, CaptureStatus* status) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(status != nullptr);
    const StreamFacts stream = facts_of(handle);
    const auto is_implied = [&](Capture& capture) { return capture.is_implied_by(stream); };
    require(find_capture(is_implied) == nullptr, kCaptureImplicit);
    const Capture* const capture = capture_holding(stream);
    *status = kNotCaptured;
    if (capture != nullptr) *status = capture->is_spoiled ? kInvalidated : kActive;
  });
}

}  // namespace faulty
