// The state of the runtime as a whole.
#pragma once

namespace simulated {

// The device's threads do not survive a fork. AMD's driver also refuses such a child, so
// functions that would reach the driver fail there.
bool forked_after_init();

}  // namespace simulated
