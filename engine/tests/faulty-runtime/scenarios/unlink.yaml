description: In a captured graph, the work after a join follows that of the stream that was joined.
streams: [s, forked]
events: [fork, join]
buffers: {host: {size: 16, memory: mapped}}
steps:
  - hipStreamBeginCapture: [s, hipStreamCaptureModeGlobal]
  - record: {event: fork, stream: s}
  - wait_event: {stream: forked, event: fork}
  - hipMemsetAsync: [host, 1, 16, forked]
  - record: {event: join, stream: forked}
  - wait_event: {stream: s, event: join}
  - hipMemsetAsync: [host, 2, 16, s]
  - hipStreamEndCapture: [s, g]
  - hipGraphInstantiateWithFlags: [x, g, 0]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, equals: 2}
