#include <hip/hip_runtime_api.h>
#include <sys/types.h>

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

// As hipFile's header has it, and the functions below too.
struct hipFileError_t {
  int err, hip_drv_err;
};

extern "C" hipFileError_t hipFileDriverOpen();

extern "C" hipFileError_t hipFileDriverClose();

extern "C" hipFileError_t hipFileHandleRegister(hipFileHandle_t*, hipFileDescr_t*);

extern "C" void hipFileHandleDeregister(hipFileHandle_t);

extern "C" hipFileError_t hipFileBufRegister(const void*, size_t, int);

extern "C" hipFileError_t hipFileBufDeregister(const void*);

extern "C" ssize_t hipFileRead(hipFileHandle_t, void*, size_t, off_t, off_t);

extern "C" ssize_t hipFileWrite(hipFileHandle_t, const void*, size_t, off_t, off_t);

extern "C" hipFileError_t hipFileReadAsync(hipFileHandle_t, void*, size_t*, off_t*, off_t*,
                                           ssize_t*, hipStream_t);

extern "C" hipFileError_t hipFileWriteAsync(hipFileHandle_t, void*, size_t*, off_t*, off_t*,
                                            ssize_t*, hipStream_t);
