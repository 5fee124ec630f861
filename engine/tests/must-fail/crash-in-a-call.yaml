description: A crash inside a call names the thread that made it.
env: {CRASH_ON_LOAD: 1}
threads:
  loader:
    count: 3
    steps:
      - {sleep: forever, when: thread != 1}
      - sleep: 200ms
      - load_module:
          name: module
          code: |
            #include <csignal>
            #include <cstdlib>
            static int on_load = std::getenv("CRASH_ON_LOAD") ? std::raise(SIGSEGV) : 0;

# Not on Windows: `raise` only exits there.
