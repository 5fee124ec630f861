// <hip/hip_bf16.h> in plain C++.
#pragma once

#include <scenario_runner/narrow_floats.h>

SCENARIO_RUNNER_NARROW_FLOAT(__hip_bfloat16, bfloat16, 8)
