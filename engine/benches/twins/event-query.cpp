// The twin of event-query.yaml, on HIP. Its unit is all the queries.
#include <hip/hip_runtime_api.h>

#include "twin.h"

int main(int, char** arguments) {
  const long queries = param(arguments, "queries");
  hipStream_t stream;
  hipEvent_t event;
  CHECK(hipStreamCreate(&stream));
  CHECK(hipEventCreate(&event));
  CHECK(hipEventRecord(event, stream));
  CHECK(hipEventSynchronize(event));
  double start = 0;
  for (const long count : {queries / 8, queries}) {
    start = now();
    for (long n = 0; n < count; ++n) CHECK(hipEventQuery(event));
  }
  std::printf("%f\n", now() - start);
}
