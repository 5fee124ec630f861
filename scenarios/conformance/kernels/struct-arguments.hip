struct Lookup {
  const int* __restrict__ table;
  short index;
};

struct Job {
  char tag;
  Lookup lookup;
  unsigned short corners[2][2];
  bool is_counted;
  // C's usual rules would put it two bytes earlier, in a struct of the same size.
  alignas(4) short level;
  double* out;
};

extern "C" __global__ void spread(char first, Job job, char between, float4 color, uchar2 pair,
                                  dim3 shape) {
  double* out = job.out;
  *out++ = first;
  *out++ = job.tag;
  *out++ = job.lookup.table[job.lookup.index];
  for (const auto& row : job.corners) {
    for (const unsigned short corner : row) *out++ = corner;
  }
  *out++ = job.is_counted ? first + 7 : -1;
  *out++ = job.level;
  *out++ = between;
  *out++ = color.x;
  *out++ = color.y;
  *out++ = color.z;
  *out++ = color.w;
  *out++ = pair.x;
  *out++ = pair.y;
  *out++ = shape.x;
  *out++ = shape.y;
  *out++ = shape.z;
}
