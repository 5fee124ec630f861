#include <hip/hip_runtime_api.h>
#include <sys/types.h>

using hipFileHandle_t = void*;

struct hipFileDescr_t;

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
