// usage: on-host COMMAND...
// Runs a Linux command from inside Wine, so that a cross compiler can stand in for a Windows one.
// Wine starts such a process but cannot wait for it, so its output and status come back as files.
#include <windows.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

namespace {

// A path with a drive becomes the host's. Any other word keeps its text, with slashes.
// NOLINTNEXTLINE(misc-no-recursion): only once, for the path after -I.
std::string for_host(std::wstring word) {
  if (word.size() > 2 && word.rfind(L"-I", 0) == 0) return "-I" + for_host(word.substr(2));
  if (word.size() > 2 && word[1] == L':') {
    const auto address = GetProcAddress(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name");
    return reinterpret_cast<char* (*)(const wchar_t*)>(reinterpret_cast<void*>(address))(
        word.c_str());
  }
  std::replace(word.begin(), word.end(), L'\\', L'/');
  return std::filesystem::path(word).u8string();
}

void copy(const std::filesystem::path& from, std::ostream& to) {
  std::ifstream file(from, std::ios::binary);
  if (file.peek() != EOF) to << file.rdbuf();
}

}  // namespace

int wmain(int count, wchar_t** words) {
  const std::wstring name = L"on-host-" + std::to_wstring(GetCurrentProcessId());
  const std::filesystem::path folder = std::filesystem::path(L"C:\\") / name;
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  {
    std::ofstream command(folder / "command", std::ios::binary);
    for (int index = 1; index < count; ++index) command << for_host(words[index]) << '\0';
    std::ofstream(folder / "run", std::ios::binary)
        << R"(at=${0%/*}; xargs -0 env <"$at/command" >"$at/out" 2>"$at/err"; )"
        << R"(echo $? >"$at/partial"; mv "$at/partial" "$at/status")";
  }

  std::wstring line = L"sh \"" + std::filesystem::u8path(for_host(folder / "run")).wstring() + L'"';
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION process{};
  if (CreateProcessW(L"Z:\\bin\\sh", line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr,
                     &startup, &process) == 0) {
    std::cerr << "on-host: cannot start the host's shell\n";
    return 1;
  }
  int status = 0;
  while (!(std::ifstream(folder / "status") >> status)) Sleep(5);
  copy(folder / "out", std::cout);
  copy(folder / "err", std::cerr);
  std::filesystem::remove_all(folder);
  return status;
}
