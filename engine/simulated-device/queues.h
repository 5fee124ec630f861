// What the rest of the device needs of the hardware queues.
#pragma once

#include <memory>

namespace simulated {

// Keeps something alive until every packet that is queued now has run.
void keep_for_queued_packets(const std::shared_ptr<const void>& thing);

}  // namespace simulated
