# Every op, every field and every key of the first release, on two `cpu` devices.
version: 1
name: everything
description: Uses all that the language has.
tags: [whole, language]
params:
  bytes: 4KiB
  words: bytes / 4
  label: {text: run}
  sizes: [1, 2]
matrix:
  host: [{name: locked, memory: pinned}, {name: plain, memory: pageable}]
  exclude: [host.name == "plain"]
requires: [devices == 2, os == "linux"]
known_failures:
  - {reason: Only elsewhere., when: backend == "hip", verdict: hang, phase: exit}
runs: 2
env: {RELEASE: "${label}"}
timeout: 2min
warmup: 0s
stall: 60s
latches: [stop, alarmed]
counters: {jobs: , moved: {unit: bytes}, alarms: }
barriers:
  ready: {parties: 3, spin: false, across: threads}
gates: [g]
ipc_handles: {memory: , signals: {count: 1}}
signals:
  SIGUSR1: {latch: alarmed, counter: alarms, restart: true}
include: included.yaml
routines:
  importer:
    description: The life of the spawned process.
    params: {expected: 0}
    steps:
      - ipc_open_buffer: {name: theirs, from: memory, flags: [lazy_enable_peer_access]}
      - ipc_open_event: {name: their_event, from: signals(0)}
      - memcpy: {to: own, from: theirs, size: 4}
      - check: {buffer: own, equals: expected}
      - ipc_close_buffer: {buffer: theirs}
      - {ipc_open_buffer: {from: memory, out: null}, when: false}
      - {ipc_open_event: {from: signals(0), out: null}, when: false}
      - exit: {code: 3, via: immediate}
device: 0
streams:
  s: {flags: [non_blocking], priority: high}
  pool: {count: 2}
events:
  e:
  marks: {count: 2, flags: [default]}
  shared_event: {flags: [interprocess, disable_timing]}
buffers:
  dev: {size: bytes}
  near: {size: bytes, memory: "${host.memory}", flags: [portable]}
  plain: {size: bytes, memory: pageable}
  managed: {size: bytes, memory: managed}
  parts: {count: 2, size: 16 + index, stream: s}
kernels:
  affine: {builtin: affine}
  store: {source: store.hip, entry: store, via: file}
  nothing: {code: "__global__ void nothing() {}", via: registered}
  copies: {builtin: empty, count: 2}
files:
  f: {path: data.bin, flags: [read, write, create]}
  logs: {path: "log-${index}.bin", flags: [write, create], count: 2}
setup:
  - fork: {name: twin}
  - {exit: 0, when: process == "twin"}
  - join: {process: twin, exit: {code: 0}}
threads:
  lane:
    count: 2
    device: 0
    streams: [own_stream]
    events: [own_event]
    buffers: {own: {size: 16}}
    kernels: {own_kernel: {builtin: empty}}
    files: {own_file: {path: "lane-${thread}.bin", flags: [write, create]}}
    stall: 60s
    start: auto
    detach: false
    steps:
      - barrier: {barrier: ready}
      - increment: {counter: jobs, by: 2}
  blocked:
    start: manual
    stall: 60s
    steps: [{sync: s}]
  victim:
    start: manual
    stall: 60s
    steps: [{wait: stop}]
steps:
  - barrier: ready

  # Devices.
  - init: {flags: 0}
  - set_device: {device: 0}
  - {get_device: , save: current}
  - {get_device: {out: null}, expect: error}
  - {set_device_flags: {flags: [schedule_auto]}, expect: any}
  - sync_device
  - {device_count: , save: count}
  - {device_count: {out: null}, expect: invalid_value}
  - {attribute: {name: warp_size, device: 0}, save: width}
  - {attribute: {name: warp_size, out: null}, expect: error}
  - {mem_info: {of: total}, save: total}
  - {mem_info: {out: null}, expect: any}
  - set_limit: {name: stack_size, value: 2KiB}
  - {limit: {name: stack_size}, save: stack}
  - {limit: {name: stack_size, out: null}, expect: error}
  - {last_error: , expect: {hip: any, hip6: any, hip7: any, cuda: any, cuda12: any, cuda13: any, cpu: invalid_value, otherwise: any}}
  - assert: [current == 0, count == 2, width == 32, total > 0, stack == 2KiB]

  # Streams and events.
  - create_stream: {name: fast, flags: [non_blocking], priority: low}
  - {create_stream: {out: null}, expect: error}
  - create_event: {name: done, flags: [disable_timing]}
  - {create_event: {out: null}, expect: error}
  - record: {event: marks(0), stream: fast}
  - record: {event: marks(1), stream: fast}
  - wait_event: {event: marks(1), stream: s, flags: 0}
  - {sync: {target: fast}, within: 1min, measure: synced, racy: false}
  - sync: {stream: s}
  - sync: {event: marks(1)}
  - query: {target: s}
  - query: {stream: s}
  - query: {event: marks(1)}
  - {elapsed: {from: marks(0), to: marks(1)}, save: took}
  - {elapsed: {from: marks(0), to: marks(1), out: null}, expect: error}
  - write_value: {buffer: dev, value: 1, type: u32, stream: s}
  - wait_value: {buffer: dev, value: 1, condition: equal, type: u32, stream: s}
  - {stream_flags: {stream: s}, save: bits}
  - {stream_flags: {stream: s, out: null}, expect: error}
  - {stream_priority: {stream: s}, save: level}
  - {stream_priority: {stream: s, out: null}, expect: error}
  - {priority_range: {end: greatest}, save: urgent}
  - {priority_range: {end: least, out: null}, expect: any}
  - assert: {that: took >= 0s and bits == 1 and level == -1 and urgent < 0}
  - destroy: {stream: fast}
  - destroy: {event: done}

  # Gates, callbacks and threads.
  - hold: {gate: g, stream: s, via: kernel}
  - start: {group: blocked}
  - wait_inside: {threads: blocked, op: sync, for: 5ms}
  - release: {gate: g}
  - join: {group: blocked}
  - {callback: {stream: s, via: stream_callback}, steps: [increment: jobs], new_threads: helpers}
  - wait: {until: jobs == 5}
  - start: victim
  - suspend: {threads: victim}
  - resume: {threads: victim}
  - kill: {threads: victim(0)}
  - raise: {latch: stop}
  - sleep: {for: 1ms}

  # Graphs.
  - {exchange_capture_mode: {mode: relaxed}, save: mode}
  - begin_capture: {stream: s, mode: thread_local}
  - memset: {buffer: dev, value: 7, size: 8, stream: s}
  - {capture_status: {stream: s}, save: state}
  - {capture_status: {stream: s, out: null}, when: false}
  - {end_capture: {stream: s, out: null}, when: false}
  - end_capture: {stream: s, name: graph}
  - instantiate: {name: replay, graph: graph, flags: [auto_free_on_launch]}
  - {instantiate: {graph: graph, out: null}, expect: error}
  - launch_graph: {graph: replay, stream: s}
  - sync: s
  - destroy: {graph: replay}
  - destroy: {target: graph}
  - assert: [mode == "global", state == "active"]

  # Memory.
  - alloc: {name: staging, size: 64, memory: mapped, flags: [mapped]}
  - {alloc: {size: 1, out: null}, expect: error}
  - memcpy: {to: staging, from: dev, size: 8, direction: device_to_host, stream: s}
  - sync: s
  - check: {buffer: staging, equals: 7, count: 8}
  - free: {buffer: staging, memory: pinned}
  - memset: {buffer: dev, value: 1.5, type: f32, count: words, stream: s}
  - memcpy_2d: {to: near, from: dev, width: 8, height: 2, to_pitch: 8, from_pitch: 16, direction: default, stream: s}
  - sync: s
  - check: {buffer: near, type: f32, equals: 1.5, count: 4}
  - create_pool: {name: p, device: 0}
  - {create_pool: {out: null}, expect: error}
  - get_pool: {name: first, which: default, device: 0}
  - {get_pool: {out: null}, expect: error}
  - set_pool: {pool: first, device: 0}
  - set_pool_attribute: {pool: p, name: release_threshold, value: -1}
  - alloc: {name: pooled, size: 64, stream: s, pool: p}
  - free: {buffer: pooled, stream: s}
  - sync: s
  - {pool_attribute: {pool: p, name: reserved}, save: reserved}
  - {pool_attribute: {pool: p, name: reserved, out: null}, expect: error}
  - trim_pool: {pool: p, keep: 0}
  - destroy_pool: {pool: p}
  - register_host: {buffer: plain, size: bytes, flags: [mapped]}
  - device_pointer: {name: seen, buffer: plain}
  - {device_pointer: {buffer: plain, out: null}, expect: error}
  - deregister_host: {buffer: plain}
  - {pointer_attribute: {buffer: dev + 16, of: type}, save: kind}
  - {pointer_attribute: {buffer: dev, out: null}, expect: error}
  - prefetch: {buffer: managed, to: host, size: 16, stream: s}
  - advise: {buffer: managed, advice: set_preferred_location, device: 0, size: 16}
  - {can_access_peer: {device: 0, peer: 1}, save: can}
  - {can_access_peer: {peer: 1, out: null}, expect: error}
  - enable_peer_access: {peer: 1, flags: 0}
  - disable_peer_access: {peer: 1}
  - memcpy_peer: {to: dev + 2KiB, to_device: 0, from: dev, from_device: 0, size: 16, stream: s}
  - sync: s
  - assert: [reserved > 0, kind == "device", can]

  # Data and kernels.
  - fill: {buffer: near, type: f32, value: element / 2.0, count: words}
  - {use: {routine: upload}, with: {target: dev, source: near}}
  - launch: {kernel: affine, grid: [16, 1, 1], block: 64, shared: 0, stream: s, args: [dev, words]}
  - launch: nothing
  - sync_device
  - memcpy: {to: near, from: dev}
  - check: {buffer: near, type: f32, equals: element + 1, count: words, tolerance: 1e-6}
  - {read: {buffer: near + 4, type: f32}, save: second}
  - launch: {kernel: store, args: [near, {i32: 9}]}
  - sync_device
  - {hash: {buffer: near, size: 4}, save: digest}
  - load_module: {name: m, source: store.hip, via: data}
  - load_module: {name: inline, code: "__global__ void k() {}"}
  - {load_module: {builtin: empty, out: null}, expect: error}
  - {load_module: {binary: absent.bin, via: file}, expect: file_not_found}
  - get_function: {name: found, module: m, entry: store}
  - {get_function: {module: m, entry: store, out: null}, expect: error}
  - get_global: {name: variable, module: m, symbol: table}
  - {get_global: {module: m, symbol: table, out: null}, expect: any}
  - {function_attribute: {kernel: found, attribute: max_threads_per_block}, save: most}
  - {function_attribute: {kernel: found, attribute: max_threads_per_block, out: null}, expect: error}
  - set_function_attribute: {kernel: found, attribute: max_dynamic_shared_bytes, value: 32KiB}
  - unload_module: {module: m}
  - assert: [second == 2.0, most == 1024, len(variable) == 16]

  # Files.
  - open: {name: extra, path: "${label}.bin", flags: [write, create]}
  - truncate: {file: extra, size: 4097}
  - close: {file: extra}
  - open_driver
  - register_file: {file: f}
  - {register_file: {file: logs(0), out: null}, expect: error}
  - register_buffer: {buffer: dev, size: bytes, flags: 0}
  - {file_write: {file: f, buffer: near, size: 4, offset: 0, via: posix}, save: written}
  - {file_read: {file: f, buffer: dev, size: 4, offset: 0, via: library, stream: s}, save: got}
  - {file_write: {file: f, buffer: dev, size: 4, offset: 4, stream: s}, save: appended}
  - sync: s
  - {hash: {path: data.bin, size: 4}, save: stored}
  - deregister_buffer: {buffer: dev}
  - deregister_file: {file: f}
  - close_driver
  - assert: [written == 4, got == 4, appended == 4, stored == digest]

  # Any function.
  - create_stream: temporary
  - call:
      function: {hip: hipStreamDestroy, cuda: cudaStreamDestroy}
      library: runtime
      args: [temporary]
      returns: status
      destroys: temporary
  - {call: {function: strlen, library: c, args: [text: four], returns: u64}, save: length}
  - call: {function: div, library: c, args: [i32: 7, i32: 2], returns: {struct: [{i32: , save: half}, {i32: }]}}
  - call: {function: {hip: hipStreamGetFlags, cuda: cudaStreamGetFlags}, args: [s, {out: u32, save: flags}]}
  - assert: [length == 4, length - 5 == -1, half == 3, flags == 1]

  # Processes.
  - memset: {buffer: dev, value: 5}
  - sync_device
  - ipc_export: {buffer: dev, to: memory}
  - ipc_export: {event: shared_event, to: signals(0)}
  - {ipc_export: {buffer: dev, to: memory, out: null}, when: false}
  - spawn:
      name: fresh
      routine: importer
      with: {expected: 5}
      env: {FRESH: 1}
      count: 1
      device: 0
      streams: [its_stream]
      events: [its_event]
      buffers: {own: {size: 4, memory: pinned}}
      kernels: {its_kernel: {builtin: empty}}
      files: {its_file: {path: data.bin}}
  - join: {process: fresh, exit: {code: 3}}
  - signal: {signal: SIGUSR1, process: self, thread: main}
  - signal: {signal: SIGUSR1, every: 0s}
  - wait: alarmed
  - {process_info: {of: threads}, save: threads}
  - {at_exit: , steps: [print: at exit]}

  # Control.
  - {repeat: {times: 3, for: 1min, until: n == 1, index: n}, steps: [increment: {counter: moved, by: 8}]}
  - {repeat: {over: sizes, index: size}, steps: [increment: {counter: moved, by: size}]}
  - {repeat: {over: pool, index: member}, steps: [sync: member]}
  - let: {half_size: len(dev) / 2, word: {text: two}}
  - leak_check: {times: 5, warmup: 1, rss: 1MiB, device_memory: 0, fds: 0, threads: 1}
    steps: [sync: s]
  - {skip: {text: never}, when: false}
  - {fail: {text: never}, when: n != 1}
  - steps:
      - mark: {text: here}
      - {range: {text: around}, steps: [sync_device]}
  - print: {text: "${half_size} ${word} ${hex(digest)} ${min(1, 2)} ${max(1, 2)} ${abs(-3)} ${align_up(5, 4)} ${noise(1)} ${if(stop, 1.5, 0)}"}
  - {reset_device: , when: false}
teardown:
  - sync_device
assert:
  - jobs == 5 and moved == 19 and alarms == 1 and rate(jobs) > 0
  - samples(synced) == 1 and mean(synced) <= slowest(synced) and percentile(synced, 50) >= 0s
expect_exit: {code: 0}
