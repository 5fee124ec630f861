// hipRTC's interface, for a compiler that only recognizes the built-in kernels.
#include <string>

#include "call.h"
#include "image.h"

namespace faulty {
namespace {

// Numbered as in hiprtcResult.
enum Result : int { kDone = 0, kInternalError = 11 };

// How the runner names a built-in kernel's source, in a #line directive.
constexpr std::string_view kBuiltInFolder = "\"<built-in>/";

struct Program {
  std::string source;
  std::string image;
  std::string log;
};

Result give_size(const std::string& text, std::size_t* size) {
  *size = text.size();
  return kDone;
}

Result give(const std::string& text, char* buffer) {
  text.copy(buffer, text.size());
  return kDone;
}

}  // namespace

EXPORTED Result hiprtcCreateProgram(void** program, const char* source, const char* /*name*/,
                                    int /*header_count*/, const char** /*headers*/,
                                    const char** /*header_names*/) {
  *program = new Program{source, {}, {}};
  return kDone;
}

EXPORTED Result hiprtcAddNameExpression(void* /*program*/, const char* /*expression*/) {
  return kDone;
}

EXPORTED Result hiprtcCompileProgram(void* handle, int /*option_count*/, const char** /*options*/) {
  enter(__func__);
  Program& program = *static_cast<Program*>(handle);
  const std::size_t folder = program.source.find(kBuiltInFolder);
  if (folder == std::string::npos) {
    program.log = "the faulty test runtime has only the built-in kernels";
    return kInternalError;
  }
  const std::size_t name = folder + kBuiltInFolder.size();
  program.image = kImageMagic;
  program.image.append(program.source, name, program.source.find('.', name) - name);
  program.image.resize(kImageBytes);
  return kDone;
}

EXPORTED Result hiprtcGetCodeSize(void* program, std::size_t* size) {
  return give_size(static_cast<Program*>(program)->image, size);
}

EXPORTED Result hiprtcGetCode(void* program, char* code) {
  return give(static_cast<Program*>(program)->image, code);
}

EXPORTED Result hiprtcGetProgramLogSize(void* program, std::size_t* size) {
  return give_size(static_cast<Program*>(program)->log, size);
}

EXPORTED Result hiprtcGetProgramLog(void* program, char* log) {
  return give(static_cast<Program*>(program)->log, log);
}

}  // namespace faulty
