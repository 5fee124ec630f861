// <cuda_fp16.h> in plain C++.
#pragma once

#include <scenario_runner/narrow_floats.h>

SCENARIO_RUNNER_NARROW_FLOAT(__half, half, 5)
using half = __half;
using half2 = __half2;
