//! Lays drafts out as a scenario: many that are only observed, or one that says what it expects.

use std::collections::BTreeMap;
use std::time::Duration;

use super::draft::{Call, Check, Deed, Draft, GATE, KERNELS, LARGEST_BUFFER, PAGEABLE, PAGEABLE_BYTES, SEEN};
use crate::api::Backend;
use crate::expr::format_duration;
use crate::tree::build::{fields, map, op};
use crate::tree::{self, Body, Map, Origin, Owner, Scenario, Step, Value, Written};

/// The program's position that the steps of `setup` have.
const NO_PROGRAM: u32 = u32::MAX;
/// It also caps the time that a gate's kernel spins.
const TIMEOUT_OF_MANY: Duration = Duration::from_secs(120);
const TIMEOUT_OF_ONE: Duration = Duration::from_secs(5);

/// The position of a program in its scenario, and that of a line in the program.
pub fn place(written: &Written, line: usize) -> Option<(usize, usize)> {
    match written.owner(line)? {
        Owner::Step(Origin { file, offset }) if *file != NO_PROGRAM => {
            Some((*file as usize, *offset as usize))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    AmongMany,
    Alone,
    /// Alone too, with its streams, events and buffers declared. That reads better, and seldom loses the bug.
    Declared,
}

/// What the steps of a scenario say of their results.
pub trait Expectations {
    /// Its `expect`, and the steps that follow it.
    fn of_call(&self, line: usize, call: &Call) -> (Option<Value>, Vec<Step>);

    fn of_check(&self, line: usize, check: &Check) -> Vec<Step>;
}

/// A run goes on past a difference, so that the program can clean up, and may still crash.
struct Observed;

impl Expectations for Observed {
    fn of_call(&self, _: usize, call: &Call) -> (Option<Value>, Vec<Step>) {
        ((!call.is_vital).then(|| "any".into()), Vec::new())
    }

    fn of_check(&self, _: usize, check: &Check) -> Vec<Step> {
        vec![
            op("hash", fields([("buffer", check.buffer.clone()), ("size", check.size.to_string())]))
                .with("save", "digest"),
        ]
    }
}

/// `tested` is the runtime under test, wherever the scenario runs.
pub fn many(drafts: &[&Draft], tested: Backend) -> Written {
    let mut scenario = declarations(tested, TIMEOUT_OF_MANY);
    // The runtime starts here, where no program is blamed for the time that it takes.
    scenario.setup.insert(0, in_setup(op("sync_device", Value::Empty)));
    for (position, draft) in drafts.iter().enumerate() {
        add(&mut scenario, draft, position, &Observed, Style::AmongMany);
    }
    tree::write(&scenario)
}

pub fn one(draft: &Draft, tested: Backend, expectations: &dyn Expectations, style: Style) -> Written {
    let mut scenario = declarations(tested, TIMEOUT_OF_ONE);
    add(&mut scenario, draft, 0, expectations, style);
    tree::write(&scenario)
}

fn in_setup(step: Step) -> Step {
    Step { origin: Origin { file: NO_PROGRAM, offset: 0 }, ..step }
}

fn declarations(tested: Backend, timeout: Duration) -> Scenario {
    let buffer = |name: &str, size: usize| {
        (name.to_owned(), fields([("size", size.to_string()), ("memory", "pageable".to_owned())]))
    };
    let buffers =
        PAGEABLE.map(|name| buffer(name, PAGEABLE_BYTES)).into_iter().chain([buffer(SEEN, LARGEST_BUFFER)]);
    let kernels = KERNELS.map(|name| (name.to_owned(), fields([("builtin", name), ("via", "registered")])));
    let keys = map([
        ("timeout", format_duration(timeout.as_nanos() as i64).into()),
        ("buffers", Value::Map(Map(buffers.collect()))),
        ("kernels", Value::Map(Map(kernels.into()))),
        ("gates", Value::List(vec![GATE.into()])),
    ]);
    // CUDA loads a kernel at its first use, and that would wait for a gate.
    let load = |kernel: &str| {
        let arguments = vec!["attributes".into(), kernel.into()];
        in_setup(
            Step::new(tree::Op::Call { function: "cudaFuncGetAttributes".to_owned(), arguments })
                .with("expect", "any"),
        )
    };
    let setup = KERNELS.into_iter().filter(|_| tested == Backend::Cuda).map(load).collect();
    Scenario { keys, setup, ..Scenario::default() }
}

fn add(
    scenario: &mut Scenario,
    draft: &Draft,
    position: usize,
    expectations: &dyn Expectations,
    style: Style,
) {
    let first_thread = scenario.threads.len() as u32 + 1;
    let name = |thread: u32| format!("helper{}", first_thread + thread);
    let mut threads = BTreeMap::<u32, Vec<Step>>::new();
    for (index, line) in draft.lines.iter().enumerate() {
        let origin = Origin { file: position as u32, offset: index as u32 };
        let steps = match &line.deed {
            Deed::Call(Call { declaration: Some((key, name, options)), .. }) if style == Style::Declared => {
                let mut declared = scenario
                    .keys
                    .get_mut(key)
                    .and_then(Value::as_map)
                    .map(std::mem::take)
                    .unwrap_or_default();
                declared.set(name, options.clone());
                scenario.keys.set(key, Value::Map(declared));
                continue;
            }
            Deed::Call(call) => {
                let (expect, after) = expectations.of_call(index, call);
                let step = Step {
                    origin,
                    keys: Map(Vec::from_iter(expect.map(|it| ("expect".to_owned(), it)))),
                    ..call.step.clone()
                };
                let step = if call.times > 1 {
                    op("repeat", call.times.to_string()).around(vec![step])
                } else {
                    step
                };
                [step].into_iter().chain(after).collect()
            }
            // It fails where an earlier difference has left its stream in a capture.
            Deed::Hold(step) if style == Style::AmongMany => vec![step.clone().with("expect", "any")],
            Deed::Plain(step) | Deed::Hold(step) => vec![step.clone()],
            Deed::Check(check) => expectations.of_check(index, check),
            Deed::Pause => vec![op("sleep", if style == Style::AmongMany { "300us" } else { "20ms" })],
            &Deed::Start(thread) => {
                threads.insert(thread, vec![Step { origin, ..op("sleep", "0s") }]);
                vec![op("start", name(thread))]
            }
            &Deed::Join(thread) => vec![op("join", name(thread))],
        };
        let list = line.thread.map_or(&mut scenario.steps, |thread| threads.entry(thread).or_default());
        for mut step in steps {
            step.inner_lists().into_iter().flatten().for_each(|inner| inner.origin = origin);
            list.push(Step { origin, ..step });
        }
    }
    let body = |(thread, steps)| Body { name: name(thread), keys: map([("start", "manual")]), steps };
    scenario.threads.extend(threads.into_iter().map(body));
}
