//! `races` finds planted mistakes, spares correct scenarios, and agrees with trying every schedule.

use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::Regex;

use crate::shipped::REDUCED;
use crate::support::{Finish, Folder, repository, runner};

#[test]
fn each_needed_step_is_missed() {
    runner(["races", "engine/tests/ordered"]).finish().exits(0).says("4 cases: 0 errors, 0 warnings");
    let (folder, mut planted) = (Folder::new(), 0);
    for file in std::fs::read_dir(repository("engine/tests/ordered")).expect("the folder") {
        let text = std::fs::read_to_string(file.expect("a file").path()).expect("a scenario");
        for (number, needed) in text.lines().enumerate().filter(|(_, line)| line.ends_with("# needed")) {
            let mut lines: Vec<_> = text.lines().collect();
            lines[number] = "";
            folder.write("planted.yaml", lines.join("\n"));
            let said = folder.runner(["races", "planted.yaml"]).finish();
            assert!(
                said.code == Some(1) && said.stdout.contains("  error: "),
                "without {needed}:\n{}",
                said.stdout
            );
            planted += 1;
        }
    }
    assert!(planted >= 20, "only {planted} mistakes were planted");
}

#[test]
fn no_shipped_scenario_has_an_error() {
    let mut command = runner(["races", "scenarios", "--cpu-devices", "2"]);
    command.args(REDUCED.iter().flat_map(|param| ["--set", param])).finish().exits(0).says(": 0 errors");
}

#[test]
fn a_failure_with_no_finding_is_no_pass() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [set_device: 9]");
    folder.runner(["races", "case.yaml"]).finish().exits(1).says("1 cut short by a failure");
    folder.runner(["races", "case.yaml", "--backend", "hip"]).finish().exits(2).says("only on the cpu");
}

/// The default stream, a blocking one and a non-blocking one.
const STREAMS: [&str; 3] = ["default", "blocking", "apart"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// A stream, or else the thread; which half of the buffer; and whether it writes.
    Touch(Option<usize>, usize, bool),
    /// Its event is named after its line.
    Record(usize),
    /// A stream, or else the thread, waits for the nth `Record` of the program.
    Wait(Option<usize>, usize),
    /// A stream, or else the device.
    Sync(Option<usize>),
    Barrier,
}

/// Two threads' steps, end to end. Each thread has one barrier, or none has.
struct Program {
    steps: Vec<Step>,
    second_thread: usize,
}

fn programs() -> impl Strategy<Value = Program> {
    let place = || proptest::option::weighted(0.7, 0..STREAMS.len());
    let step = prop_oneof![
        4 => (place(), 0..2usize, any::<bool>()).prop_map(|(place, half, writes)| Step::Touch(place, half, writes)),
        2 => (0..STREAMS.len()).prop_map(Step::Record),
        2 => (place(), 0..2usize).prop_map(|(place, nth)| Step::Wait(place, nth)),
        1 => place().prop_map(Step::Sync),
    ];
    let thread = (proptest::collection::vec(step, 3..6), any::<prop::sample::Index>());
    ([thread.clone(), thread], proptest::bool::weighted(0.7)).prop_map(|(threads, meets)| {
        let threads = threads.map(|(mut steps, at)| {
            if meets {
                steps.insert(at.index(steps.len() + 1), Step::Barrier);
            }
            steps
        });
        Program { second_thread: threads[0].len(), steps: threads.concat() }
    })
}

impl std::fmt::Debug for Program {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.yaml())
    }
}

/// Sets of steps, a bit each.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    issued: u16,
    finished: u16,
    /// What each step waits for. It is fixed when the step is issued.
    needs: [u16; 12],
}

impl Program {
    const FIRST_LINE: usize = 8;

    fn record(&self, nth: usize) -> Option<usize> {
        (0..self.steps.len()).filter(|&at| matches!(self.steps[at], Step::Record(_))).nth(nth)
    }

    fn line(&self, at: usize) -> usize {
        Self::FIRST_LINE + at + if at < self.second_thread { 0 } else { 2 }
    }

    fn yaml(&self) -> String {
        let mut text = "barriers: {meeting: {parties: 2}}\nstreams: {blocking: {}, apart: {flags: non_blocking}}\n\
            events: {e: {count: 13}}\nbuffers: {data: {size: 16, memory: pinned}, sink: {size: 8, count: 12}}\n\
            threads:\n  first:\n    steps:\n".to_owned();
        for (at, step) in self.steps.iter().enumerate() {
            let event = |nth| format!("e({})", self.record(nth).unwrap_or(12));
            let step = match *step {
                Step::Touch(None, half, true) => {
                    format!("fill: {{buffer: data + {}, value: 0, count: 8}}", 8 * half)
                }
                Step::Touch(None, half, false) => {
                    format!("check: {{buffer: data + {}, equals: 0, count: 8}}", 8 * half)
                }
                Step::Touch(Some(stream), half, writes) => {
                    let (data, sink) = (format!("data + {}", 8 * half), format!("sink({at})"));
                    let (to, from) = if writes { (data, sink) } else { (sink, data) };
                    format!("memcpy: {{to: {to}, from: {from}, size: 8, stream: {}}}", STREAMS[stream])
                }
                Step::Record(stream) => format!("record: {{event: e({at}), stream: {}}}", STREAMS[stream]),
                Step::Wait(Some(stream), nth) => {
                    format!("wait_event: {{stream: {}, event: {}}}", STREAMS[stream], event(nth))
                }
                Step::Wait(None, nth) => format!("sync: {}", event(nth)),
                Step::Sync(Some(stream)) => format!("sync: {}", STREAMS[stream]),
                Step::Sync(None) => "sync_device".to_owned(),
                Step::Barrier => "barrier: meeting".to_owned(),
            };
            text += if at == self.second_thread { "  second:\n    steps:\n" } else { "" };
            text += &format!("      - {step}\n");
        }
        text
    }

    fn stream(&self, at: usize) -> Option<usize> {
        match self.steps[at] {
            Step::Touch(stream, ..) | Step::Wait(stream, _) => stream,
            Step::Record(stream) => Some(stream),
            Step::Sync(_) | Step::Barrier => None,
        }
    }

    fn those(&self, wanted: impl Fn(usize) -> bool) -> u16 {
        (0..self.steps.len()).filter(|&at| wanted(at)).map(|at| 1 << at).sum()
    }

    /// A thread issues its next step once its own earlier ones have finished. Those of streams need not have.
    fn issue(&self, state: &State, at: usize) -> Option<State> {
        let start = if at < self.second_thread { 0 } else { self.second_thread };
        let earlier = self.those(|other| (start..at).contains(&other));
        let own = earlier & self.those(|other| self.stream(other).is_none());
        if state.issued >> at & 1 == 1 || earlier & !state.issued != 0 || own & !state.finished != 0 {
            return None;
        }
        let queued = |streams: &[usize]| {
            state.issued & self.those(|it| self.stream(it).is_some_and(|it| streams.contains(&it)))
        };
        let mut next = state.clone();
        next.issued |= 1 << at;
        next.needs[at] = match (self.stream(at), self.steps[at]) {
            (Some(0 | 1), _) | (_, Step::Sync(Some(0))) => queued(&[0, 1]),
            (Some(stream), _) | (_, Step::Sync(Some(stream))) => queued(&[stream]),
            (_, Step::Sync(None)) => queued(&[0, 1, 2]),
            _ => 0,
        };
        if let Step::Wait(_, nth) = self.steps[at] {
            next.needs[at] |= state.issued & self.those(|other| Some(other) == self.record(nth));
        }
        Some(next)
    }

    fn finish(&self, state: &State, at: usize) -> Option<State> {
        let arrivals =
            self.those(|other| self.steps[at] == Step::Barrier && self.steps[other] == Step::Barrier);
        let is_due = (state.issued & !state.finished) >> at & 1 == 1 && state.needs[at] == 0;
        (is_due && arrivals & !state.issued == 0).then(|| State {
            finished: state.finished | 1 << at,
            needs: state.needs.map(|needs| needs & !(1 << at)),
            ..*state
        })
    }

    /// The lines of conflicting steps that finish in one order in some schedule, and in the other in another.
    fn races_by_brute_force(&self) -> BTreeSet<(usize, usize)> {
        let count = self.steps.len();
        let (mut seen, mut pending, mut precedes) =
            (HashSet::new(), vec![State::default()], vec![0u16; count]);
        while let Some(mut state) = pending.pop() {
            state.needs = state.needs.map(|needs| needs & !state.finished);
            if seen.insert(state.clone()) {
                (0..count)
                    .filter(|at| state.finished >> at & 1 == 1)
                    .for_each(|at| precedes[at] |= !state.finished);
                pending.extend(
                    (0..count).flat_map(|at| [self.issue(&state, at), self.finish(&state, at)]).flatten(),
                );
            }
        }
        let pairs = (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
        let is_race = |&(first, second): &(usize, usize)| {
            matches!((self.steps[first], self.steps[second]),
                (Step::Touch(_, half, writes), Step::Touch(_, other, too)) if half == other && (writes || too))
                && precedes[first] >> second & precedes[second] >> first & 1 == 1
        };
        pairs.filter(is_race).map(|(first, second)| (self.line(first), self.line(second))).collect()
    }
}

#[test]
fn it_agrees_with_trying_every_schedule() {
    let (mut seeded, folder) = (TestRunner::deterministic(), Folder::new());
    let finding = Regex::new(r"error: .*\n +case.yaml:(\d+).*\n +case.yaml:(\d+)").expect("a pattern");
    let mut with_races = 0;
    for _ in 0..150 {
        let program = programs().new_tree(&mut seeded).expect("a program").current();
        folder.write("case.yaml", program.yaml());
        let said = folder.runner(["races", "case.yaml"]).finish().says("1 case: ").stdout;
        let pairs = finding
            .captures_iter(&said)
            .map(|lines| lines.extract().1.map(|line| line.parse().expect("a line")));
        let found: BTreeSet<(usize, usize)> =
            pairs.map(|[one, other]: [usize; 2]| (one.min(other), one.max(other))).collect();
        assert_eq!(found, program.races_by_brute_force(), "{program:?}{said}");
        with_races += usize::from(!found.is_empty());
    }
    assert!((30..130).contains(&with_races), "{with_races} programs had races, which tests little");
}
