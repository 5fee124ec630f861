//! The interpreter's promise that a steady loop allocates nothing.

use crate::support::{Finish, runner};
use crate::test_libraries::library;

#[test]
fn a_steady_loop_allocates_nothing() {
    let empty = library("empty-runtime");
    let mut command =
        runner(["run", "engine/tests/empty-runtime/steady-loop.yaml", "--backend=hip", "--library"]);
    command.arg(&empty).env("LD_PRELOAD", &empty).finish().exits(0).says("1 passed");
}
