matrix:
  host: [{name: locked}, {name: plain}]
buffers: {dev: {size: 4}}
steps:
  - {fail: never, when: host.name == "plian"}
  - {capture_status: , save: state}
  - {pointer_attribute: dev, save: kind}
  - assert: [state != "actve", kind != "hots", kind == "device"]
