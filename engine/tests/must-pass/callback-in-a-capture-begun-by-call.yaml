# flags: --strict
counters: [runs]
streams: [s]
steps:
  - call: {function: {hip: hipStreamBeginCapture, cuda: cudaStreamBeginCapture}, args: [s, {i32: 0}]}
  - {callback: {stream: s}, steps: [increment: runs]}
  - end_capture: {stream: s, name: graph}
  - instantiate: {name: replay, graph: graph}
  - {repeat: 3, steps: [launch_graph: {graph: replay, stream: s}, sync: s]}
assert: runs == 3
