# A callback has the `stall` of the thread that queued it, and an exit handler the main thread's.
# Not on Windows: it has no C library of this name.
matrix: {place: [exit, callback, group]}
stall: if(place == "group", forever, 200ms)
routines:
  stuck: [call: {function: pause, library: c, returns: errno}]
threads:
  queuer:
    stall: if(place == "group", 200ms, forever)
    steps: [{callback: , steps: [use: stuck], when: place == "group"}]
steps:
  - {at_exit: , steps: [use: stuck], when: place == "exit"}
  - {callback: , steps: [use: stuck], when: place == "callback"}
teardown:
  - {sleep: forever, when: place != "exit"}
