#include <hip/hip_runtime_api.h>
#include <sys/types.h>

// hipFile's functions, as its header has them.
using hipFileHandle_t = void*;
struct hipFileDescr_t;
struct hipFileError_t {
  int err, hip_drv_err;
};
extern "C" {
hipFileError_t hipFileDriverOpen();
hipFileError_t hipFileDriverClose();
hipFileError_t hipFileHandleRegister(hipFileHandle_t*, hipFileDescr_t*);
void hipFileHandleDeregister(hipFileHandle_t);
hipFileError_t hipFileBufRegister(const void*, size_t, int);
hipFileError_t hipFileBufDeregister(const void*);
ssize_t hipFileRead(hipFileHandle_t, void*, size_t, off_t, off_t);
ssize_t hipFileWrite(hipFileHandle_t, const void*, size_t, off_t, off_t);
hipFileError_t hipFileReadAsync(hipFileHandle_t, void*, size_t*, off_t*, off_t*, ssize_t*,
                                hipStream_t);
hipFileError_t hipFileWriteAsync(hipFileHandle_t, void*, size_t*, off_t*, off_t*, ssize_t*,
                                 hipStream_t);
}
