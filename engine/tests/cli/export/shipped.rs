//! Every file in `scenarios/`: one case of each, or at full size every case.

use std::path::Path;

use super::building::{Cuda, DEVICES, Exported, Hip, reported_verdict, verdict};
use crate::shipped::{REDUCED, exceptions, files};
use crate::support::{Finish, for_each, full_size, only_case, runner};

struct Case<'a> {
    file: &'a Path,
    id: &'a str,
    /// Those that select it and make it short.
    flags: Vec<&'a str>,
}

/// Each command is given one file, so that the time does not grow with the square of their number.
fn for_each_case(test: impl Fn(&Case) + Sync) {
    for_each(&Vec::from_iter(files()), |file| {
        let text = std::fs::read_to_string(file).expect("a scenario");
        let scenario: serde_yaml::Value = serde_yaml::from_str(&text).expect("YAML");
        let is_its_own = |param: &&str| {
            param.split_once('=').is_some_and(|(name, _)| scenario["params"].get(name).is_some())
        };
        let mut list = runner(["list", "--backend", "cpu", "--cpu-devices", &DEVICES.to_string()]);
        let listed = list.arg(file).finish().exits(0).stdout;
        for id in listed.lines().take(if full_size() { usize::MAX } else { 1 }) {
            let reduced = REDUCED.into_iter().filter(is_its_own).flat_map(|param| ["--set", param]);
            test(&Case { file, id, flags: reduced.chain(["--id", id]).collect() });
        }
    });
}

/// Nothing for a case whose `requires` is false, since that has no steps to export.
fn export(vendor: &str, case: &Case, flags: &[&str]) -> Option<Exported> {
    match Exported::new(vendor, case.file, &[&case.flags, flags].concat()) {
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
    for_each_case(|case| {
        let id = case.id;
        let Some(exported) = export("hip", case, &[]) else {
            return assert!(exceptions.get(id) == Some(&"skip"));
        };
        let expected = match exceptions.get(id) {
            Some(&"known_failure") => {
                let result = only_case(hip.runner(&["run"]).arg(case.file).args(&case.flags), 0);
                reported_verdict(&result).to_owned()
            }
            other => other.unwrap_or(&"pass").to_string(),
        };
        let finished = hip.run(&exported);
        assert_eq!(verdict(&finished), expected, "{id}: {}{}", finished.stdout, finished.stderr);
    });
}

fn each_compiles_for(major: usize, version: &str) {
    let Some(cuda) = Cuda::find(major) else { return };
    for_each_case(|case| {
        if let Some(exported) = export("cuda", case, &["--runtime-version", version]) {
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
