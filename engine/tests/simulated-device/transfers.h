// Work that the device thread does outside any queue.
#pragma once

#include <functional>

namespace simulated {

// Runs `work` while no kernel or copy is moving, and waits for it.
void run_on_device_thread(std::function<void()> work);

}  // namespace simulated
