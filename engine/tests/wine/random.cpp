// The one function of bcryptprimitives.dll that Rust needs. Wine 8 lacks that DLL.
#include <windows.h>
// It needs the types above.
#include <ntsecapi.h>

extern "C" __declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T count) {
  return RtlGenRandom(bytes, static_cast<ULONG>(count));
}
