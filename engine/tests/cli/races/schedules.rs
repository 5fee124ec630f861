//! Random programs, for which trying every schedule says which steps can run at the same time.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::Regex;

use crate::support::{Finish, Folder, full_size};

/// The default stream, a blocking one and two non-blocking ones.
const STREAMS: [&str; 4] = ["default", "blocking", "apart", "aside"];
const THREADS: usize = 3;
const MOST_STEPS: usize = 16;

/// An `Option` is a stream, or else the thread itself.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// With which half of the buffer, and whether it writes.
    Touch(Option<usize>, usize, bool),
    Record(usize),
    WaitForEvent(Option<usize>),
    /// Without a stream, the device.
    Sync(Option<usize>),
    /// It has two parties.
    Barrier,
    Increment(u8),
    WaitForCount(u8),
    Raise,
    WaitForLatch,
    WaitForLatchOrCount(u8),
    WriteWord(Option<usize>, u8),
    WaitForWord(usize, u8),
}

impl Step {
    fn stream(self) -> Option<usize> {
        match self {
            Self::Touch(stream, ..) | Self::WaitForEvent(stream) | Self::WriteWord(stream, _) => stream,
            Self::Record(stream) | Self::WaitForWord(stream, _) => Some(stream),
            _ => None,
        }
    }

    /// `at` gives each copy a buffer of its own for its other end.
    fn yaml(self, at: usize) -> String {
        let stream = self.stream().map_or("", |stream| STREAMS[stream]);
        match self {
            Self::Touch(None, half, true) => format!("fill: {{buffer: data + {half}, value: 0, count: 1}}"),
            Self::Touch(None, half, false) => {
                format!("check: {{buffer: data + {half}, equals: 0, count: 1}}")
            }
            Self::Touch(_, half, true) => {
                format!("memcpy: {{to: data + {half}, from: other({at}), size: 1, stream: {stream}}}")
            }
            Self::Touch(_, half, false) => {
                format!("memcpy: {{to: other({at}), from: data + {half}, size: 1, stream: {stream}}}")
            }
            Self::Record(_) => format!("record: {{event: e, stream: {stream}}}"),
            Self::WaitForEvent(Some(_)) => format!("wait_event: {{stream: {stream}, event: e}}"),
            Self::WaitForEvent(None) => "sync: e".to_owned(),
            Self::Sync(Some(stream)) => format!("sync: {}", STREAMS[stream]),
            Self::Sync(None) => "sync_device".to_owned(),
            Self::Barrier => "barrier: pair".to_owned(),
            Self::Increment(by) => format!("increment: {{counter: count, by: {by}}}"),
            Self::WaitForCount(least) => format!("wait: count >= {least}"),
            Self::Raise => "raise: latch".to_owned(),
            Self::WaitForLatch => "wait: latch".to_owned(),
            Self::WaitForLatchOrCount(least) => format!("wait: latch or count >= {least}"),
            Self::WriteWord(None, value) => {
                format!("{{fill: {{buffer: word, type: u32, value: {value}}}, racy: true}}")
            }
            Self::WriteWord(_, value) => {
                format!("{{write_value: {{buffer: word, value: {value}, stream: {stream}}}, racy: true}}")
            }
            Self::WaitForWord(_, least) => {
                format!("wait_value: {{buffer: word, value: {least}, stream: {stream}}}")
            }
        }
    }
}

/// Each step with its thread, thread by thread.
struct Program(Vec<(usize, Step)>);

/// Each program orders its steps in a few of the ways, so that its waits tend to meet their writers.
fn programs() -> impl Strategy<Value = Vec<Vec<Step>>> {
    let stream = || 0..STREAMS.len();
    let place = move || proptest::option::weighted(0.7, stream());
    let touch = |share| {
        let place = proptest::option::weighted(share, stream());
        (place, 0..2usize, any::<bool>()).prop_map(|(place, half, writes)| Step::Touch(place, half, writes))
    };
    let with_events = prop_oneof![
        4 => touch(0.7),
        2 => stream().prop_map(Step::Record),
        2 => place().prop_map(Step::WaitForEvent),
        1 => place().prop_map(Step::Sync),
        2 => Just(Step::Barrier),
    ];
    let with_totals = prop_oneof![
        6 => touch(0.1),
        4 => (1..3u8).prop_map(Step::Increment),
        3 => (1..5u8).prop_map(Step::WaitForCount),
        2 => Just(Step::Raise),
        1 => Just(Step::WaitForLatch),
        1 => (1..4u8).prop_map(Step::WaitForLatchOrCount),
        1 => Just(Step::Barrier),
    ];
    let with_words = prop_oneof![
        4 => touch(0.7),
        3 => (place(), 0..3u8).prop_map(|(place, value)| Step::WriteWord(place, value)),
        2 => (stream(), 0..3u8).prop_map(|(stream, least)| Step::WaitForWord(stream, least)),
        1 => place().prop_map(Step::Sync),
    ];
    let threads = |step: BoxedStrategy<Step>, steps, count| {
        proptest::collection::vec(proptest::collection::vec(step, steps), count)
    };
    prop_oneof![
        threads(with_events.boxed(), 3..=6, 2..=2),
        threads(with_totals.boxed(), 3..=5, 2..=THREADS),
        threads(with_words.boxed(), 3..=5, 1..=2),
    ]
}

/// A set of steps has a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    issued: u16,
    finished: u16,
    /// What each step waits for. It is fixed when the step is issued.
    needs: [u16; MOST_STEPS],
    /// The event's latest recording.
    recorded: u16,
    /// The arrival at the barrier that has no partner yet.
    alone: u16,
    word: u8,
}

type Races = BTreeSet<(usize, usize)>;

impl Program {
    const HEADING: &str = "barriers: {pair: {parties: 2}}\nlatches: [latch]\ncounters: [count]\nevents: [e]\n\
        streams: {blocking: {}, apart: {flags: non_blocking}, aside: {flags: non_blocking}}\n\
        buffers: {data: {size: 2, memory: pinned}, word: {size: 4, memory: mapped}, other: {size: 1, count: 16}}\n\
        setup: [fill: {buffer: word, value: 0}]\nthreads:\n";

    fn new(threads: Vec<Vec<Step>>) -> Self {
        let steps = threads.into_iter().enumerate();
        Self(steps.flat_map(|(thread, steps)| steps.into_iter().map(move |step| (thread, step))).collect())
    }

    fn line(&self, at: usize) -> usize {
        Self::HEADING.lines().count() + 2 * (self.0[at].0 + 1) + at + 1
    }

    fn yaml(&self) -> String {
        let mut text = Self::HEADING.to_owned();
        for (at, &(thread, step)) in self.0.iter().enumerate() {
            if at == 0 || self.0[at - 1].0 != thread {
                text += &format!("  thread{thread}:\n    steps:\n");
            }
            text += &format!("      - {}\n", step.yaml(at));
        }
        text
    }

    fn those(&self, wanted: impl Fn(usize, Step) -> bool) -> u16 {
        self.0.iter().enumerate().filter(|&(at, &(_, step))| wanted(at, step)).map(|(at, _)| 1 << at).sum()
    }

    /// A thread issues its next step once its own earlier ones have finished. Those of streams need not have.
    fn issue(&self, state: &State, at: usize) -> Option<State> {
        let (thread, step) = self.0[at];
        if state.issued >> at & 1 == 1 {
            return None;
        }
        let earlier = self.those(|other, _| other < at && self.0[other].0 == thread);
        let own = earlier & self.those(|_, other| other.stream().is_none());
        if earlier & !state.issued != 0 || own & !state.finished != 0 {
            return None;
        }
        let queued = |streams: &[usize]| {
            state.issued & self.those(|_, other| other.stream().is_some_and(|it| streams.contains(&it)))
        };
        let mut next = State { issued: state.issued | 1 << at, ..*state };
        next.needs[at] = match (step.stream(), step) {
            (Some(0 | 1), _) | (_, Step::Sync(Some(0))) => queued(&[0, 1]),
            (Some(stream), _) | (_, Step::Sync(Some(stream))) => queued(&[stream]),
            (_, Step::Sync(None)) => queued(&[0, 1, 2, 3]),
            _ => 0,
        };
        match step {
            Step::Record(_) => next.recorded = 1 << at,
            Step::WaitForEvent(_) => next.needs[at] |= state.recorded,
            Step::Barrier => next.alone = if state.alone == 0 { 1 << at } else { 0 },
            _ => {}
        }
        next.needs[at] &= !state.finished;
        Some(next)
    }

    /// Whether a step is under way, and nothing keeps it from finishing.
    fn is_running(&self, state: &State, at: usize) -> bool {
        let finished = || (0..self.0.len()).filter(|at| state.finished >> at & 1 == 1).map(|at| self.0[at].1);
        let count = || finished().map(|step| if let Step::Increment(by) = step { by } else { 0 }).sum::<u8>();
        let is_raised = || finished().any(|step| step == Step::Raise);
        (state.issued & !state.finished & !state.alone) >> at & 1 == 1
            && state.needs[at] == 0
            && match self.0[at].1 {
                Step::WaitForCount(least) => count() >= least,
                Step::WaitForLatch => is_raised(),
                Step::WaitForLatchOrCount(least) => is_raised() || count() >= least,
                Step::WaitForWord(_, least) => state.word >= least,
                _ => true,
            }
    }

    fn finish(&self, state: &State, at: usize) -> State {
        State {
            finished: state.finished | 1 << at,
            needs: state.needs.map(|needs| needs & !(1 << at)),
            word: if let Step::WriteWord(_, value) = self.0[at].1 { value } else { state.word },
            ..*state
        }
    }

    /// The lines of conflicting steps that run together in some schedule. None if a schedule hangs.
    fn races_by_brute_force(&self) -> Option<Races> {
        let (steps, mut races) = (0..self.0.len(), Races::new());
        let (mut seen, mut pending) = (HashSet::new(), vec![State::default()]);
        while let Some(state) = pending.pop() {
            let running: Vec<_> = steps.clone().filter(|&at| self.is_running(&state, at)).collect();
            let mut next: Vec<_> = running.iter().map(|&at| self.finish(&state, at)).collect();
            next.extend(steps.clone().filter_map(|at| self.issue(&state, at)));
            if next.is_empty() && state.finished != self.those(|_, _| true) {
                return None;
            }
            pending.extend(next.into_iter().filter(|&next| seen.insert(next)));
            for (count, &second) in running.iter().enumerate() {
                let conflicts = |&&first: &&usize| {
                    matches!((self.0[first].1, self.0[second].1),
                        (Step::Touch(_, half, writes), Step::Touch(_, other, too)) if half == other && (writes || too))
                };
                races.extend(
                    running[..count]
                        .iter()
                        .filter(conflicts)
                        .map(|&first| (self.line(first), self.line(second))),
                );
            }
        }
        Some(races)
    }
}

#[test]
fn it_agrees_with_trying_every_schedule() {
    let (mut seeded, folder) = (TestRunner::deterministic(), Folder::new());
    let (strategy, count) = (programs(), if full_size() { 3000 } else { 300 });
    let programs =
        std::iter::repeat_with(|| Program::new(strategy.new_tree(&mut seeded).expect("a program").current()));
    let cases: Vec<_> =
        programs.filter_map(|it| Some((it.races_by_brute_force()?, it))).take(count).collect();
    for (number, (_, program)) in cases.iter().enumerate() {
        folder.write(&format!("{number}.yaml"), program.yaml());
    }

    let said = folder.runner(["races", "."]).finish().says(&format!("{count} cases: ")).stdout;
    assert!(!said.contains("note: "), "{said}");
    let finding = Regex::new(r"error: .*\n.*?(\d+)\.yaml:(\d+).*\n.*?\.yaml:(\d+)").expect("a pattern");
    let mut found = BTreeMap::<usize, Races>::new();
    for numbers in finding.captures_iter(&said) {
        let [case, one, other] = numbers.extract().1.map(|number| number.parse::<usize>().expect("a number"));
        found.entry(case).or_default().insert((one.min(other), one.max(other)));
    }
    let mut differences = String::new();
    for (number, (races, program)) in cases.iter().enumerate() {
        let found = found.remove(&number).unwrap_or_default();
        if found != *races {
            let (missed, invented) = (races - &found, &found - races);
            differences += &format!("missed {missed:?} and invented {invented:?} in\n{}\n", program.yaml());
        }
    }
    assert!(differences.is_empty(), "{differences}");
    let racy = cases.iter().filter(|(races, _)| !races.is_empty()).count();
    assert!((count / 5..count * 4 / 5).contains(&racy), "{racy} programs had races, which tests little");
}
