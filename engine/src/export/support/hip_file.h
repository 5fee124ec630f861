#include <hip/hip_runtime_api.h>
#include <sys/types.h>

// hipFile's types are as its header has them, which may not be installed.
using hipFileHandle_t = void*;

enum hipFileFileHandleType_t {
  hipFileHandleTypeOpaqueFD = 1,
  hipFileHandleTypeOpaqueWin32 = 2,
  hipFileHandleTypeUserspaceFS = 3,
};

struct hipFileDescr_t {
  hipFileFileHandleType_t type;
  union {
    int fd;
    void* hFile;
  } handle;
  const void* fs_ops;
};

struct hipFileError_t {
  int err, hip_drv_err;
};

using hipFileBatchHandle_t = void*;

constexpr unsigned HIPFILE_STREAM_FIXED_BUF_OFFSET = 1;

constexpr unsigned HIPFILE_STREAM_FIXED_FILE_OFFSET = 2;

constexpr unsigned HIPFILE_STREAM_FIXED_FILE_SIZE = 4;

constexpr unsigned HIPFILE_STREAM_PAGE_ALIGNED_INPUTS = 8;

enum hipFileBatchMode_t { hipFileBatch = 1 };

enum hipFileOpcode_t { hipFileBatchRead = 0, hipFileBatchWrite = 1 };

enum hipFileStatus_t : unsigned {};

struct hipFileIOParams_t {
  hipFileBatchMode_t mode;
  union {
    struct {
      void* devPtr_base;
      off_t file_offset, devPtr_offset;
      size_t size;
    } batch;
  } u;
  hipFileHandle_t fh;
  hipFileOpcode_t opcode;
  void* cookie;
};

struct hipFileIOEvents_t {
  void* cookie;
  hipFileStatus_t status;
  size_t ret;
};
