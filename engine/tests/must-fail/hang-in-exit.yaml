description: The timeout runs through exit handlers, and the runner's own kill is not the expected signal.
timeout: 1s
expect_exit: {signal: SIGKILL}
steps:
  # Never unloaded, so its handler is still there at exit.
  - load_module:
      name: module
      code: |
        #include <cstdlib>
        #include <unistd.h>
        __global__ void block_exit() { std::atexit([] { pause(); }); }
  - get_function: {name: block_exit, module: module, entry: block_exit}
  - launch: {kernel: block_exit}
  - sync_device

# Not on Windows: it calls `pause`.
