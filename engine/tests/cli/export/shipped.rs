//! Every file in `scenarios/`: one case of each, or at full size every case.

use std::collections::BTreeSet;

use super::building::{Cuda, DEVICES, Exported, Hip, reported_verdict, verdict};
use crate::shipped::{REDUCED, exceptions};
use crate::support::{Finish, for_each, full_size, only_case, repository, runner};

fn file_name(id: &str) -> &str {
    id.split('[').next().unwrap_or(id)
}

fn cases() -> Vec<String> {
    let mut list = runner(["list", "scenarios", "--backend", "cpu", "--cpu-devices", &DEVICES.to_string()]);
    let listed = list.finish().exits(0).stdout;
    let mut files = BTreeSet::new();
    listed.lines().filter(|id| files.insert(file_name(id)) || full_size()).map(str::to_owned).collect()
}

fn selecting(id: &str) -> Vec<&str> {
    REDUCED.iter().flat_map(|param| ["--set", param]).chain(["--id", id]).collect()
}

/// Nothing for a case whose `requires` is false, since that has no steps to export.
fn export(vendor: &str, id: &str, flags: &[&str]) -> Option<Exported> {
    match Exported::new(vendor, &repository("scenarios"), &[&selecting(id), flags].concat()) {
        Ok(exported) => Some(exported),
        Err(refusal) => {
            refusal.says("this case is skipped");
            None
        }
    }
}

#[test]
fn each_gives_its_verdict_on_hip_6_3() {
    let Some(hip) = Hip::find() else { return };
    let exceptions = exceptions("hip6.3");
    for_each(&cases(), |id| {
        let Some(exported) = export("hip", id, &[]) else {
            return assert!(exceptions.get(&**id) == Some(&"skip"));
        };
        let expected = match exceptions.get(&**id) {
            Some(&"known_failure") => {
                let case = only_case(hip.runner(&["run", "scenarios"]).args(selecting(id)), 0);
                reported_verdict(&case).to_owned()
            }
            other => other.unwrap_or(&"pass").to_string(),
        };
        let finished = hip.run(&exported);
        assert_eq!(verdict(&finished), expected, "{id}: {}{}", finished.stdout, finished.stderr);
    });
}

fn each_compiles_for(major: usize, version: &str) {
    let Some(cuda) = Cuda::find(major) else { return };
    for_each(&cases(), |id| {
        if let Some(exported) = export("cuda", id, &["--runtime-version", version]) {
            cuda.check(&exported);
        }
    });
}

#[test]
fn each_compiles_for_cuda() {
    each_compiles_for(13, "13.0");
    if full_size() {
        each_compiles_for(12, "12.9");
    }
}
