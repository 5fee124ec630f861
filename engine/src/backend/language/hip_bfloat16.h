// HIP's older bfloat16 in plain C++.
#pragma once

#include <scenario_runner/narrow_floats.h>

struct hip_bfloat16 : scenario_runner::NarrowFloat<8> {
  using NarrowFloat::NarrowFloat;
};
