description: The marked pass of scenarios/reference/profiler-attach.yaml, on one thread and with no sleep.
params: {passes: 1000, elements: 512 * 512}
streams: [s]
buffers:
  host: {size: elements * 4, memory: pinned}
  dev: {size: elements * 4}
kernels:
  affine: {builtin: affine, via: registered}

routines:
  run:
    params: [count]
    steps:
      - repeat: {times: count, index: n}
        steps:
          - range: "Iteration_${n + 1}"
            steps:
              - mark: Start_H2D_Copy
              - memcpy: {to: dev, from: host, stream: s}
              - mark: Launch_Kernel
              - launch: {kernel: affine, grid: elements / 256, block: 256, stream: s, args: [dev, elements]}
              - mark: Start_D2H_Copy
              - memcpy: {to: host, from: dev, stream: s}
              - mark: Stream_Synchronize
              - sync: s

steps:
  - fill: {buffer: host, type: f32, value: element}
  - {use: run, with: {count: passes / 8}}
  - {use: run, with: {count: passes}, measure: unit}
