// Zero is the hardest value for a canary to see, since fresh memory is full of it.
__global__ void poke(int* data, long long index) { data[index] = 0; }

__global__ void peek(const int* data, long long index, int* out) { *out = data[index]; }

__global__ void poke_through(int** table, int entry, long long index) { table[entry][index] = 1; }

__global__ void poke_address(unsigned long long address) {
  *reinterpret_cast<volatile int*>(address) = 1;
}

__global__ void poke_from_later_blocks(int* data, long long index) {
  if (blockIdx.x > 0) data[index] = 0;
}

// Says in `flags` that it is running, and does not end before `flags[1]` is set.
__global__ void poke_and_stay(int* data, long long index, volatile int* flags) {
  data[index] = 0;
  __threadfence_system();
  flags[0] = 1;
  while (flags[1] == 0) {
  }
}

// The same, with the write at its end.
__global__ void stay_and_poke(int* data, long long index, volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) {
  }
  data[index] = 0;
}

__device__ int descend(int depth) {
  volatile int local[64] = {depth};
  return depth == 0 ? 0 : descend(depth - 1) + local[0];
}

__global__ void recurse(int* out, int depth) { *out = descend(depth); }

__global__ void large_frame(int* out, int index) {
  volatile int local[1 << 20];
  local[index] = 1;
  *out = local[index];
}

__global__ void divide(int* out, int by) { *out = (*out + 7) / by; }

struct Slices {
  char tag;
  struct {
    int* values;
    int count;
  } parts[2];
};

__global__ void poke_last_slice(char, Slices slices) {
  slices.parts[1].values[slices.parts[1].count] = 0;
}
