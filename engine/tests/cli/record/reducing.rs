//! From an application with a bug among 10,000 calls to a short C++ program.

use std::os::unix::process::ExitStatusExt;

use super::Hip;
use crate::support::{Finish, eventually};

/// Shrinks `app.yaml`, and builds its export as `bug`.
fn reduce(hip: &Hip, flags: &str) {
    assert!(hip.folder.read("app.yaml").lines().count() > 10_000);
    hip.runner(&format!("shrink app.yaml --out small.yaml --runs 2 {flags}")).finish().exits(0);
    hip.folder.runner(["export", "small.yaml", "--to", "hip", "--out", "bug.cpp"]).finish().exits(0);
    let program = hip.folder.read("bug.cpp");
    let (_, test) = program.rsplit_once("namespace scenario {").expect("the test's own code");
    let calls = regex::Regex::new(r"\bhip[A-Z]\w+\(").expect("a pattern").find_iter(test).count();
    assert!((1..=10).contains(&calls), "{test}");
    hip.build(&hip.folder.path("bug.cpp"), &hip.folder.path("bug"));
}

fn assert_crashes(hip: &Hip) {
    assert_eq!(hip.alone("bug").status().expect("it starts").signal(), Some(11));
}

#[test]
fn a_crash_is_reduced_from_a_recording() {
    let Some(hip) = Hip::find() else { return };
    hip.runner("record --out app.yaml -- ./app crash").finish().exits(128 + 11).says("on 4 threads");
    reduce(&hip, "");
    assert!(hip.folder.read("small.yaml").contains("It passes on cpu"));
    assert_crashes(&hip);
}

#[test]
fn a_crash_is_reduced_from_a_log() {
    let Some(hip) = Hip::find() else { return };
    hip.log("app crash", "4");
    hip.folder.runner(["import", "app.log", "--out", "app.yaml"]).finish().exits(0).says("on 4 threads");
    reduce(&hip, "");
    assert_crashes(&hip);
}

#[test]
fn a_hang_is_reduced_from_a_recording() {
    let Some(hip) = Hip::find() else { return };
    let mut runner = hip.interrupted("record --out app.yaml -- ./app hang");
    eventually("the scenario", || runner.try_wait().expect("it is a child").is_some());
    reduce(&hip, "--timeout 5s");
    hip.alone("bug").finish().exits(124).says("timed out");
}

#[test]
fn a_timeout_ends_the_application() {
    let Some(hip) = Hip::find() else { return };
    hip.runner("record --out app.yaml --timeout 10ms -- sleep 60").finish().exits(124);
}
