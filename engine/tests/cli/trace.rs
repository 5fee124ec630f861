//! The timeline, held to what the Trace Event Format asks of a file.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::{Finish, Folder};

/// Runs a scenario, checks the format, and gives each thread's events by its name.
fn traced(scenario: &str, code: i32) -> HashMap<String, Vec<Value>> {
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    folder.runner(["run", "case.yaml", "--backend", "cpu", "--trace", "trace.json"]).finish().exits(code);
    let text = std::fs::read(folder.path("trace.json")).expect("the trace");
    assert!(text.len() < 49 << 20);
    let mut trace: Value = serde_json::from_slice(&text).expect("JSON");
    assert_eq!(trace["otherData"]["invocation"]["backend"], "cpu");

    let (mut names, mut threads, mut open) =
        (HashMap::new(), HashMap::<String, Vec<Value>>::new(), HashMap::new());
    for event in trace["traceEvents"].as_array_mut().expect("events").drain(..) {
        let thread = (event["pid"].as_u64().expect("a pid"), event["tid"].as_u64().expect("a tid"));
        assert!(event["name"].is_string(), "{event}");
        let nanoseconds =
            |field: &str| (event[field].as_f64().expect("microseconds") * 1000.0).round() as u64;
        let (start, end) = match event["ph"].as_str() {
            Some("M") if event["name"] == "thread_name" => {
                names.insert(thread, event["args"]["name"].as_str().expect("a name").to_owned());
                continue;
            }
            Some("M") => continue,
            Some("i") => (nanoseconds("ts"), nanoseconds("ts")),
            Some("X") => (nanoseconds("ts"), nanoseconds("ts") + nanoseconds("dur")),
            _ => panic!("an unknown phase: {event}"),
        };
        // A thread's slices have to nest.
        let ends: &mut Vec<u64> = open.entry(thread).or_default();
        ends.retain(|&outer| outer > start);
        assert!(ends.iter().all(|&outer| end <= outer), "{event} overlaps another");
        ends.push(end);
        threads.entry(names[&thread].clone()).or_default().push(event);
    }
    threads
}

fn names(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["name"].as_str().expect("a name")).collect()
}

#[test]
fn it_shows_threads_calls_and_ranges_and_the_call_that_hung() {
    let scenario = r#"
gates: [g]
stall: 300ms
threads:
  lane:
    count: 2
    steps:
      - range: '"lane" ${thread}'
        steps: [{mark: inside}, {query: per_thread}]
teardown:
  - hold: {gate: g, via: callback}
  - sync_device
"#;
    let threads = traced(scenario, 1);
    assert_eq!(names(&threads["lane[1]"]), ["\"lane\" 1", "inside", "cpuStreamQuery"]);
    assert_eq!(threads["lane[1]"][2]["args"], serde_json::json!({"step": "case.yaml:9"}));
    assert_eq!(names(&threads["main"]), ["start", "join", "cpuLaunchHostFunc", "cpuDeviceSynchronize"]);
    assert_eq!(threads["main"][3]["args"]["unfinished"], true);
    assert_eq!(names(&threads["callback"]), ["hold"]);
}

#[test]
fn a_long_run_keeps_each_threads_first_and_last_steps() {
    let scenario = "
threads:
  idle: {count: 199, steps: []}
steps:
  - repeat: {times: 100000, index: n}
    steps: [{range: 'pass ${n}', steps: [last_error]}]
";
    let threads = traced(scenario, 0);
    let names = names(&threads["main"]);
    assert!(names.len() < 1000, "{}", names.len());
    for name in ["pass 0", "299002 steps left out", "pass 99999"] {
        assert!(names.contains(&name), "no {name} in {names:?}");
    }
}
