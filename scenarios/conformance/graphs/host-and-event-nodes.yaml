description: A host node runs at each launch. Event nodes order a graph against the host and other streams.
tags: [conformance, graphs, errors]
stall: 10s

gates: [held]
counters: [first, second, third]
streams: {s: {flags: non_blocking}, t: {flags: non_blocking}}
events: [unused, before, after]

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddEventWaitNode: [waits, g, [], 0, unused]
  - hipGraphAddHostNode: [calls, g, [waits], 1, {fn: {steps: [increment: first]}}]
  - hipGraphAddEventRecordNode: [records, g, [calls], 1, unused]
  - hipGraphHostNodeGetParams: [calls, p]
  - hipGraphHostNodeSetParams: [calls, {fn: {steps: [increment: second]}}]
  - hipGraphEventWaitNodeSetEvent: [waits, before]
  - hipGraphEventRecordNodeSetEvent: [records, after]
  - hipGraphEventWaitNodeGetEvent: [waits, awaited]
  - hipGraphEventRecordNodeGetEvent: [records, recorded]
  - assert: awaited == before and recorded == after
  - hipGraphInstantiate: [x, g, null, null, 0]

  - hold: {gate: held, stream: t}
  - record: {event: before, stream: t}
  - hipGraphLaunch: [x, s]
  - {query: after, expect: not_ready}
  - assert: second == 0
  - release: held
  - sync: after
  - assert: first == 0 and second == 1
  - sync_device

  # Now the graph neither waits for the held stream nor records `after`.
  - hipGraphExecHostNodeSetParams: [x, calls, {fn: {steps: [increment: third]}}]
  - hipGraphExecEventWaitNodeSetEvent: [x, waits, after]
  - hipGraphExecEventRecordNodeSetEvent: [x, records, unused]
  - hold: {gate: held, stream: t}
  - record: {event: before, stream: t}
  - hipGraphLaunch: [x, s]
  - sync: unused
  - assert: third == 1
  - release: held
  - sync_device
  - hipGraphExecHostNodeSetParams: [x, calls, p]
  - hipGraphLaunch: [x, s]
  - sync: s
  - assert: first == 1 and second == 1 and third == 1

  - {hipGraphAddHostNode: [n, g, [], 0, {fn: null}], expect: invalid_value}
  - {hipGraphHostNodeGetParams: [calls, null], expect: invalid_value}
  - {hipGraphHostNodeSetParams: [calls, null], expect: invalid_value}
  - {hipGraphExecHostNodeSetParams: [x, calls, null], expect: invalid_value}
  - {hipGraphAddEventRecordNode: [n, g, [], 0, null], expect: invalid_value}
  - {hipGraphAddEventWaitNode: [n, g, [], 0, null], expect: invalid_value}
  - {hipGraphEventWaitNodeGetEvent: [records, awaited], expect: invalid_value}
  - {hipGraphEventRecordNodeGetEvent: [waits, recorded], expect: invalid_value}
  - {hipGraphEventWaitNodeSetEvent: [records, before], expect: invalid_value}
  - {hipGraphEventRecordNodeSetEvent: [waits, before], expect: invalid_value}
  - {hipGraphExecEventWaitNodeSetEvent: [x, records, before], expect: invalid_value}
  - {hipGraphExecEventRecordNodeSetEvent: [x, waits, before], expect: invalid_value}
