// usage: press-ctrl-c PID
// Sends Ctrl-C to every process on that process's console, as a keyboard does.
#include <windows.h>

#include <cwchar>

int wmain(int count, wchar_t** words) {
  FreeConsole();
  const bool pressed = count == 2 && AttachConsole(std::wcstoul(words[1], nullptr, 10)) != 0 &&
                       SetConsoleCtrlHandler(nullptr, TRUE) != 0 &&
                       GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) != 0;
  return pressed ? 0 : static_cast<int>(GetLastError());
}
