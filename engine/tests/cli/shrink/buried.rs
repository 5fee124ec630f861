//! Each of HIP's shipped bugs is found again among 200 steps that have nothing to do with it.

use serde_json::Value as Json;
use serde_yaml::{Mapping, Value};

use super::steps_in;
use crate::support::{Finish, Folder, SimulatedHip, full_size, repository};

const UNRELATED_STEPS: usize = 200;
/// They make their resources themselves, since declared ones would start the runtime before the bug's first step.
const MAKING: &str = "
- create_stream: spare
- create_stream: other
- create_event: mark
- alloc: {name: scrap, size: 4KiB}
- alloc: {name: copy, size: 4KiB, memory: pinned}";
const CHORES: [&str; 6] = [
    "[memset: {buffer: scrap, value: 5, stream: spare}, memcpy: {to: copy, from: scrap, stream: spare}, sync: spare, check: {buffer: copy, equals: 5}]",
    "[record: {event: mark, stream: spare}, wait_event: {event: mark, stream: other}]",
    "[memset: {buffer: scrap, value: 0}, sync_device]",
    "[alloc: {name: passing, size: 64}, free: passing]",
    "[get_device]",
    "[{query: other, expect: any}, {last_error: {}, expect: any}]",
];

/// The bug's steps keep their order, and its first stays first.
fn buried(scenario: &str, seed: u64) -> String {
    let (mut random, list) =
        (fastrand::Rng::with_seed(seed), |text| serde_yaml::from_str::<Vec<Value>>(text).expect("steps"));
    let mut steps = list(MAKING);
    while steps.len() < UNRELATED_STEPS {
        steps.extend(list(CHORES[random.usize(..CHORES.len())]));
    }
    let mut scenario: Mapping = serde_yaml::from_str(scenario).expect("YAML");
    let own = scenario["steps"].as_sequence().expect("steps").clone();
    let mut places = Vec::from_iter(own.iter().map(|_| random.usize(..steps.len())));
    places.sort();
    // Any work would make the primary context active, so a bug that begins with questions has those ahead of it.
    let asks_first = scenario.get("streams").or(scenario.get("buffers")).is_none();
    places.iter_mut().take(if asks_first { 3 } else { 0 }).for_each(|place| *place = 0);
    own.into_iter().zip(places).rev().for_each(|(step, place)| steps.insert(place, step));
    scenario["steps"] = Value::Sequence(steps);
    serde_yaml::to_string(&scenario).expect("YAML")
}

/// Of a scenario or of a step, with the steps inside them.
fn step_count(holder: &Value) -> usize {
    holder["steps"].as_sequence().into_iter().flatten().map(|step| 1 + step_count(step)).sum()
}

/// A message without its place, and without which elements are wrong or how many.
fn cause(case: &Json) -> &str {
    let message = case["message"].as_str().expect("a message").rsplit(": ").next().expect("a text");
    let message = message.split(" (").next().expect("a text");
    message.trim_start_matches("element ").trim_start_matches(|letter: char| letter.is_ascii_digit())
}

#[test]
fn each_bug_comes_back_no_longer_than_it_was() {
    let Some(hip) = SimulatedHip::with_version("7.2") else { return };
    for entry in std::fs::read_dir(repository("scenarios/bugs")).expect("the folder") {
        let (path, folder) = (entry.expect("an entry").path(), Folder::new());
        // What `fuzz` has found is there, and `shrink` has made those files.
        if path.is_dir() {
            continue;
        }
        let run = |arguments: &[&str]| {
            let mut command = hip(arguments);
            command.current_dir(folder.path(""));
            command
        };
        let scenario = std::fs::read_to_string(&path).expect("the file");
        let name = path.file_name().expect("a name").to_str().expect("a text");
        folder.write(name, &scenario);
        let (_, report) = run(&["run", name]).finish_with_report();
        let cases = report["cases"].as_array().expect("cases");
        let failing = Vec::from_iter(cases.iter().filter(|case| case["verdict"] == "known_failure"));
        assert!(!failing.is_empty(), "{name} does not fail on HIP 7.2");
        let length = step_count(&serde_yaml::from_str(&scenario).expect("YAML"));

        let trials = (0..3).flat_map(|seed| failing.iter().map(move |case| (seed, case)));
        for (seed, case) in trials.take(if full_size() { usize::MAX } else { 1 }) {
            folder.write(name, buried(&scenario, seed));
            let id = case["id"].as_str().expect("an id");
            let finished =
                run(&["shrink", name, "--id", id, "--out", "small.yaml", "--runs", "2"]).finish().exits(0);
            let small = folder.read("small.yaml");
            assert!(!finished.stderr.contains("warning"), "{}", finished.stderr);
            assert!(steps_in(&small) <= length, "{small}");
            assert!(
                ["spare", "other", "mark", "scrap", "passing"].iter().all(|it| !small.contains(it)),
                "{small}"
            );

            let again = crate::support::only_case(&mut run(&["run", "small.yaml"]), 1);
            assert_eq!(
                (&again["verdict"], cause(&again)),
                (&case["original_verdict"], cause(case)),
                "{small}"
            );
            folder.on_cpu("run small.yaml").finish().exits(0).says("1 passed");
        }
    }
}
