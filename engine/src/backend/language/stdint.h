// <stdint.h> for a run-time compiler. It has no guard, since the system's <cstdint> comes back for
// it.
#include <cstdint>
#ifdef SCENARIO_RUNNER_SYSTEM_INTEGERS
#include_next <stdint.h>
#endif
