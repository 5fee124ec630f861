// The twin of file-roundtrip.yaml. Its unit is the round trip.
#include <cufile.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdint>

#include "twin.h"

namespace {

constexpr uint64_t kEmptyHash = 0xcbf29ce484222325;

uint64_t add_to_hash(uint64_t hash, const uint8_t* bytes, size_t size) {
  for (size_t at = 0; at < size; ++at) hash = (hash ^ bytes[at]) * 0x100000001b3;
  return hash;
}

uint64_t hash_file(const char* path) {
  static uint8_t bytes[1 << 16];
  const int descriptor = open(path, O_RDONLY);
  uint64_t hash = kEmptyHash;
  for (ssize_t got; (got = read(descriptor, bytes, sizeof bytes)) > 0;)
    hash = add_to_hash(hash, bytes, got);
  CHECK(close(descriptor));
  return hash;
}

void transfer(const char* path, int flags, void* dev, long size) {
  CUfileDescr_t description{};
  description.type = CU_FILE_HANDLE_TYPE_OPAQUE_FD;
  description.handle.fd = open(path, flags | O_DIRECT, 0644);
  CUfileHandle_t file;
  CHECK(cuFileHandleRegister(&file, &description).err);
  if (flags == O_RDONLY) {
    CHECK(cuFileRead(file, dev, size, 0, 0) - size);
  } else {
    CHECK(cuFileWrite(file, dev, size, 0, 0) - size);
    CHECK(ftruncate(description.handle.fd, size));
  }
  cuFileHandleDeregister(file);
  CHECK(close(description.handle.fd));
}

}  // namespace

int main(int, char** arguments) {
  const long size = param(arguments, "mebibytes") << 20;
  auto* pattern = static_cast<uint8_t*>(std::aligned_alloc(4096, size));
  void* dev;
  CHECK(cudaMalloc(&dev, size));
  CHECK(cuFileDriverOpen().err);

  const double start = now();
  for (long element = 0; element < size; ++element) pattern[element] = element & 255;
  CHECK(cudaMemcpy(dev, pattern, size, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  CHECK(cuFileBufRegister(dev, size, 0).err);
  transfer("created.bin", O_WRONLY | O_CREAT | O_TRUNC, dev, size);
  CHECK(cudaMemset(dev, 0xA5, size));
  CHECK(cudaDeviceSynchronize());
  transfer("created.bin", O_RDONLY, dev, size);
  transfer("copied.bin", O_WRONLY | O_CREAT | O_TRUNC, dev, size);
  CHECK(cuFileBufDeregister(dev).err);
  const uint64_t wanted = add_to_hash(kEmptyHash, pattern, size);
  CHECK(hash_file("created.bin") != wanted || hash_file("copied.bin") != wanted);
  std::printf("%f\n", now() - start);

  CHECK(unlink("created.bin"));
  CHECK(unlink("copied.bin"));
}
