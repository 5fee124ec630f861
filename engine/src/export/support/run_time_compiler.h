#include <sys/wait.h>

#include <fstream>
#include <map>
#include <vector>

#include "verdict.h"

// Device code. A child process compiles it, so that the test's first step is this process's first
// call of the runtime. It leaves the image in the working folder.
struct DeviceCode {
  std::string path;
  std::vector<std::string> entries;
  const char* source;
  std::string image = {}, target = {};
  std::map<std::string, std::string> symbols = {};

  // Gives the image, and writes the target and each entry's symbol.
  std::string compile_here(std::ostream& names) const;

  void compile() {
    const std::string names_path = path + ".names";
    if (fork() == 0) {
      std::ofstream names(names_path);
      std::ofstream(path, std::ios::binary) << compile_here(names);
      _exit(names.flush() ? 0 : 1);
    }
    int status = 1;
    if (wait(&status) < 0 || status != 0) end_with(3, "error: cannot compile " + path);
    image = join_text(std::ifstream(path, std::ios::binary).rdbuf());
    std::ifstream names(names_path);
    names >> target;
    for (const std::string& entry : entries) names >> symbols[entry];
    std::remove(names_path.c_str());
  }

  const char* symbol(const char* entry) const { return symbols.at(entry).c_str(); }
};
