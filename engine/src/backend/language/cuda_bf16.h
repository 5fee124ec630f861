// <cuda_bf16.h> in plain C++.
#pragma once

#include <scenario_runner/narrow_floats.h>

SCENARIO_RUNNER_NARROW_FLOAT(__nv_bfloat16, bfloat16, 8)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
