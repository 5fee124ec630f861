//! What the golden files cannot show of `call` and `leak_check`, since it has paths or varying figures in it.

use crate::support::{Finish, Folder};
use crate::test_libraries::library;

#[test]
fn a_library_is_found_beside_the_scenario() {
    let folder = Folder::new();
    folder.write(
        "suite/own.yaml",
        "steps: [{call: {function: roctxMarkA, library: lib/own.so, args: [{text: hello}], returns: void}}]",
    );
    let run = || folder.runner(["run", "suite", "--backend", "cpu"]).finish();
    run().exits(3).says("cannot open the library of roctxMarkA").says("own.yaml:1");
    folder.write("suite/lib/own.so", std::fs::read(library("marker-library")).expect("the library"));
    run().exits(0).says("1 passed");
}

#[test]
fn leaked_host_memory_is_found() {
    let folder = Folder::new();
    folder.write(
        "leak.yaml",
        "params: {frees: false}
steps:
  - leak_check: {times: 100, warmup: 10, rss: 32KiB}
    steps:
      - alloc: {name: b, size: 64KiB, memory: pageable}
      - fill: {buffer: b, value: 1}
      - {free: b, when: frees}",
    );
    let run = |setting| folder.runner(["run", "leak.yaml", "--backend", "cpu", "--set", setting]).finish();
    run("frees=false").exits(1).says("a leak: resident bytes grew by");
    run("frees=true").exits(0);
}
