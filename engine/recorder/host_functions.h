// Times the functions that an application queues.
#pragma once

#include "functions.h"

namespace recorder {

// Puts a function of the recorder's in place of the application's, if the call queues one.
// `call` is when the call that the recording shows began.
void time_host_function(const Function& function, Word* words, Word call);

bool is_in_host_function();

}  // namespace recorder
