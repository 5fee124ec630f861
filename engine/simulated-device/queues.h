// What the rest of the device needs of the hardware queues.
#pragma once

#include <memory>

#include "support.h"

namespace simulated {

// For the thread that rings a queue's doorbell, with the index of the last packet that it wrote.
void inspect_new_packets(const hsa_queue_t* queue, uint64_t last);

// Keeps something alive until every packet that is queued now has run.
void keep_for_queued_packets(const std::shared_ptr<const void>& thing);

}  // namespace simulated
