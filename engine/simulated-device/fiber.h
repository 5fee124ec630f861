// A function on a stack of its own, so that a waiting kernel can give the device thread back.
#pragma once

#include <ucontext.h>

#include <functional>
#include <memory>
#include <utility>

namespace simulated {

// All fibers run on one thread.
class Fiber {
 public:
  explicit Fiber(std::function<void()> body) : body_(std::move(body)), stack_(new Stack) {
    getcontext(&inside_);
    inside_.uc_stack.ss_sp = stack_.get();
    inside_.uc_stack.ss_size = sizeof(Stack);
    inside_.uc_link = &outside_;
    makecontext(&inside_, enter, 0);
  }

  // The contexts point into the object.
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Runs the body until it pauses or returns.
  void resume() {
    current_ = this;
    swapcontext(&outside_, &inside_);
  }

  bool finished() const { return finished_; }

  // Called from a body: returns to whoever resumed it.
  static void pause() { swapcontext(&current_->inside_, &current_->outside_); }

 private:
  struct Stack {
    char bytes[64 * 1024];
  };

  static void enter() {
    current_->body_();
    current_->finished_ = true;
  }

  static inline Fiber* current_ = nullptr;

  std::function<void()> body_;
  std::unique_ptr<Stack> stack_;
  ucontext_t inside_{};
  ucontext_t outside_{};
  bool finished_ = false;
};

}  // namespace simulated
