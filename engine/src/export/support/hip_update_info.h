#include <hip/hip_runtime_api.h>

// CUDA has one struct where HIP has two outputs.
struct cudaGraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode, errorFromNode;
};
