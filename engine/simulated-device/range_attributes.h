// What the driver remembers about ranges of managed memory. The memory itself never moves.
#pragma once

#include <hsa/hsa.h>

namespace simulated {

// Does nothing for a range that the driver would refuse.
void note_prefetch(void* start, size_t size, hsa_agent_t destination);

}  // namespace simulated
