// The data that goes to a device, and the data that comes back.
#pragma once

#include "functions.h"

namespace recorder {

void before_transfer(const Function& function, const Word* words);

// For a call that has succeeded. A download is noted with the call that shows it to be over.
void after_transfer(const Function& function, const Word* words);

// Whether a host function may be going into a graph.
bool is_any_stream_captured();

// A capture ends even if the call fails.
void note_end_of_capture();

}  // namespace recorder
