//! Puts a file's parts in the order that they run: the main thread's body, and each group's.

use std::collections::BTreeSet;
use std::mem::take;
use std::time::Duration;

use super::case::{holds, optional};
use super::keys;
use crate::expr::Template;
use crate::limits;
use crate::ops::{Field, Fields, Lowering, ipc, resources};
use crate::program::{
    Action, Barrier, Body, Counter, Group, Histogram, Instrument, Program, SignalHandler, Site, Steps,
};
use crate::scope::{Binding, Frame, Owner, Shared};
use crate::span::{Checked, Diagnostic, Excerpt};
use crate::spec::Node;

/// The parts of a program that its steps do not add to.
#[derive(Default)]
pub struct Bodies {
    main: Body,
    groups: Vec<Group>,
    latches: Vec<String>,
    counters: Vec<Counter>,
    barriers: Vec<Barrier>,
    signals: Vec<SignalHandler>,
    warmup: Duration,
}

struct DeclaredGroup<'n> {
    name: Excerpt<'n>,
    fields: Fields<'n>,
    count: u32,
    is_manual: bool,
    is_detached: bool,
}

pub fn bodies(lowering: &mut Lowering, file: &Fields) -> Bodies {
    let mut bodies = Bodies::default();
    bodies.declare_shared(lowering, file);
    let groups = declare_groups(lowering, file);
    bodies.warmup = optional(lowering, file, "warmup", Lowering::constant_duration)
        .map_or(Duration::ZERO, |warmup| warmup.unwrap_or(Duration::MAX));
    bodies.main.stall = optional(lowering, file, "stall", Lowering::constant_duration).flatten();

    lowering.scope.enter(Owner::Thread);
    let resources = lowering.collect(|lowering| {
        lowering.create_declared(file);
        Ok(())
    });
    let setup = section(lowering, file, "setup");
    lowering.thread.has_started_groups |= groups.iter().any(|group| !group.is_manual);
    let steps = section(lowering, file, "steps");
    // Threads see every name that the main thread has while they run.
    bodies.groups =
        (0..).zip(&groups).map(|(index, group)| group.lower(index, lowering, &mut bodies.barriers)).collect();
    if bodies.main.stall.is_some() {
        groups.iter().zip(&bodies.groups).for_each(|(declared, group)| declared.doubt_stall(group, lowering));
    }
    let barriers_before_teardown = take(&mut lowering.thread.barriers);
    let teardown = section(lowering, file, "teardown");
    let teardown_barriers = take(&mut lowering.thread.barriers);
    enrol(&mut bodies.barriers, &(&barriers_before_teardown | &teardown_barriers), 1);

    let (start, end) = (file.get("threads"), file.get("teardown").or(file.get("steps")));
    let [start, end] = [start, end].map(|node| node.map_or(file.span, |node| node.span));
    bodies.main.steps = lowering.collect(|lowering| {
        refuse_empty_groups(lowering, &groups);
        let registrations = take(&mut lowering.registrations);
        lowering.emit_all(registrations);
        lowering.emit_all(resources);
        lowering.create_gates();
        lowering.emit_all(setup);
        lowering.at(start, "start", |lowering| start_groups(lowering, &groups));
        lowering.emit_all(steps);
        lowering.at(start, "join", |lowering| lowering.emit(Action::EndMetrics));
        lowering
            .at(start, "join", |lowering| leave(lowering, &(&barriers_before_teardown - &teardown_barriers)));
        join_groups(lowering, &groups);
        // Callbacks may count right up to a `sync` in it.
        if !teardown.is_empty() {
            lowering.emit_all(teardown);
            lowering.at(end, "teardown", |lowering| lowering.emit(Action::EndMetrics));
        }
        lowering.at(end, "teardown", |lowering| leave(lowering, &teardown_barriers));
        lowering.destroy_gates();
        lowering.destroy_declared();
        Ok(())
    });
    lowering.scope.leave();
    enrol_children(lowering, &mut bodies.barriers);

    for (index, group) in groups.iter().enumerate() {
        if group.is_manual && !lowering.started.contains(&(index as u32)) && lowering.faults.is_empty() {
            let fault = group.name.fault(format!("no step starts `{}`", group.name.text));
            lowering
                .faults
                .push(fault.help(format!("add `start: {}` to some thread's steps", group.name.text)));
        }
    }
    bodies
}

fn section(lowering: &mut Lowering, owner: &Fields, key: &str) -> Steps {
    lowering.collect(|lowering| owner.map(key, |node| lowering.steps(node)).map(drop))
}

fn enrol(barriers: &mut [Barrier], named: &BTreeSet<u32>, threads: u32) {
    named.iter().for_each(|&barrier| barriers[barrier as usize].members += threads);
}

fn enrol_children(lowering: &mut Lowering, barriers: &mut [Barrier]) {
    for (index, (span, children)) in take(&mut lowering.children_at_barriers) {
        let barrier = &mut barriers[index as usize];
        barrier.members = barrier.members.saturating_add(children);
        if barrier.members == Barrier::UNCOUNTED && barrier.parties == 0 {
            let fault = Diagnostic::new(span, format!("`{}` needs `parties`", barrier.name));
            lowering
                .faults
                .push(fault.help(
                    "they cannot be counted after a `fork`, or a `spawn` that may run other than once",
                ));
        }
    }
}

fn leave(lowering: &mut Lowering, barriers: &BTreeSet<u32>) {
    barriers.iter().for_each(|&barrier| lowering.emit(Action::Leave(barrier)));
}

/// The count may come from the machine, so this is a failure of the case and not of the file.
fn refuse_empty_groups(lowering: &mut Lowering, groups: &[DeclaredGroup]) {
    for group in groups.iter().filter(|group| group.count == 0) {
        let message = Template::literal(format!(
            "the thread group `{}` has no threads, so it tests nothing",
            group.name.text
        ));
        lowering.at(group.fields["count"].span, "count", |lowering| lowering.emit(Action::Fail(message)));
    }
}

fn start_groups(lowering: &mut Lowering, groups: &[DeclaredGroup]) {
    let automatic: Vec<u32> =
        (0..).zip(groups).filter(|(_, group)| !group.is_manual).map(|(index, _)| index).collect();
    if !automatic.is_empty() {
        lowering.emit(Action::Start(automatic));
    }
    lowering.emit(Action::BeginMetrics);
}

fn join_groups(lowering: &mut Lowering, groups: &[DeclaredGroup]) {
    let joined = || (0..).zip(groups).filter(|(_, group)| !group.is_detached);
    // One group may start another, even an earlier one, right up to its own end.
    let rounds = 1 + joined().filter(|(index, _)| lowering.started_by_groups.contains(index)).count();
    for (index, group) in std::iter::repeat_with(joined).take(rounds.min(groups.len())).flatten() {
        lowering.at(group.name.span, "join", |lowering| {
            lowering.emit(Action::Join { group: index, required: false })
        });
    }
}

fn declare_groups<'n>(lowering: &mut Lowering, file: &Fields<'n>) -> Vec<DeclaredGroup<'n>> {
    let (mut groups, mut threads) = (Vec::new(), 0);
    for entry in
        optional(lowering, file, "threads", |_, node| node.map("a map of thread groups")).unwrap_or_default()
    {
        let name = entry.name();
        let fields = Fields::read(name.text, name.span, &entry.value, keys::GROUP);
        lowering.attempt(|_| fields.verify());
        lowering.attempt(|lowering| {
            lowering.scope.declare(name, Binding::Shared(Shared::Group, groups.len() as u32))
        });
        let count = optional(lowering, &fields, "count", |lowering, node| {
            lowering.count(node, limits::THREADS, "threads in a case")
        });
        let start = optional(lowering, &fields, "start", |lowering, node| {
            lowering.choice(node, "way to start", &keys::STARTS)
        });
        let is_detached = optional(lowering, &fields, "detach", holds).unwrap_or(false);
        lowering.scope.group_sizes.push(count.unwrap_or(1));
        threads += count.unwrap_or(1);
        if threads > limits::THREADS && !lowering.scope.is_dead {
            lowering.faults.push(name.fault(format!(
                "with this group, the case is over the limit of {} threads",
                limits::THREADS
            )));
            threads = 0;
        }
        groups.push(DeclaredGroup {
            name,
            fields,
            count: count.unwrap_or(1),
            is_manual: start == Some(1),
            is_detached,
        });
    }
    groups
}

impl DeclaredGroup<'_> {
    /// For a file that has a `stall`, which is the main thread's alone.
    fn doubt_stall(&self, group: &Group, lowering: &mut Lowering) {
        let mut sites = group.body.every_step().into_iter().map(|step| &lowering.sites[step.site as usize]);
        if self.fields.get("stall").is_none() && sites.any(Site::is_under_stall) {
            let warning =
                self.name.fault(format!("the file's `stall` does not cover the group `{}`", group.name));
            lowering.scope.warn(warning.help("give the group a `stall` of its own, or `stall: forever`"));
        }
    }

    fn lower(&self, index: u32, lowering: &mut Lowering, barriers: &mut [Barrier]) -> Group {
        let stall = optional(lowering, &self.fields, "stall", Lowering::constant_duration).flatten();
        let main_thread = take(&mut lowering.thread);
        lowering.thread.group = Some(index);
        lowering.scope.group_frame = Some(Frame::new(false));
        lowering.scope.enter(Owner::Thread);
        let steps = lowering.at(self.name.span, "thread", |lowering| {
            lowering.collect(|lowering| {
                lowering.create_declared(&self.fields);
                lowering.emit(Action::Ready);
                let steps = section(lowering, &self.fields, "steps");
                lowering.emit_all(steps);
                lowering.emit(Action::EndMetrics);
                let named = take(&mut lowering.thread.barriers);
                enrol(barriers, &named, self.count);
                leave(lowering, &named);
                lowering.destroy_declared();
                Ok(())
            })
        });
        lowering.scope.leave();
        lowering.thread = main_thread;
        let frame = lowering.scope.group_frame.take().expect("it was set above");
        let body = Body { steps, frame_size: frame.size, variables: frame.variables, stall };
        Group { name: self.name.text.to_owned(), count: self.count.max(1), detached: self.is_detached, body }
    }
}

/// Reads each of a key's names with its options. A name that is refused causes no further errors.
fn declare_each(
    lowering: &mut Lowering,
    file: &Fields,
    key: &str,
    options: &[Field],
    mut declare: impl FnMut(&mut Lowering, Excerpt, &Fields) -> Checked<()>,
) {
    for (name, node) in file.get(key).map(resources::declarations).unwrap_or_default() {
        lowering.attempt(|lowering| {
            let fields = Fields::read_map(key, name.span, node, options);
            declare(lowering, name.scalar("a name")?, fields.verify()?)
        });
        name.as_scalar().inspect(|name| lowering.scope.excuse(name.text));
    }
}

impl Bodies {
    fn declare_shared(&mut self, lowering: &mut Lowering, file: &Fields) {
        declare_each(lowering, file, "latches", &[], |lowering, name, _| {
            self.latches.push(name.text.to_owned());
            lowering.scope.declare(name, Binding::Shared(Shared::Latch, self.latches.len() as u32 - 1))
        });
        declare_each(lowering, file, "counters", keys::COUNTER, |lowering, name, options| {
            let unit = options.map("unit", |node| lowering.choice(node, "unit", &keys::UNITS))?;
            let unit = unit.map(|unit| keys::UNITS[unit].to_owned());
            self.counters.push(Counter { name: name.text.to_owned(), unit });
            lowering.scope.declare(name, Binding::Shared(Shared::Counter, self.counters.len() as u32 - 1))
        });
        declare_each(lowering, file, "barriers", keys::BARRIER, |lowering, name, options| {
            let parties = options.map("parties", |node| parties(lowering, node))?.unwrap_or(0);
            let spin = options.map("spin", |node| holds(lowering, node))?.unwrap_or(false);
            let spans_processes =
                options.map("across", |node| lowering.choice(node, "reach", &keys::REACHES))? == Some(1);
            if spans_processes {
                lowering.children_at_barriers.insert(self.barriers.len() as u32, (name.span, 0));
            }
            self.barriers.push(Barrier {
                name: name.text.to_owned(),
                parties,
                members: 0,
                spin,
                spans_processes,
            });
            lowering.scope.declare(name, Binding::Shared(Shared::Barrier, self.barriers.len() as u32 - 1))
        });
        declare_each(lowering, file, "gates", &[], |lowering, name, _| lowering.declare_gate(name));
        declare_each(lowering, file, "ipc_handles", ipc::DECLARATION, |lowering, name, options| {
            lowering.declare_ipc_handle(name, options)
        });
        let signals = optional(lowering, file, "signals", |_, node| node.map("a map of signals"));
        for entry in signals.unwrap_or_default() {
            self.signals.extend(lowering.attempt(|lowering| lowering.signal_handler(entry)));
        }
    }

    pub fn into_program(self, lowering: &mut Lowering) -> Program {
        let Self { mut main, groups, latches, counters, mut barriers, signals, warmup } = self;
        main.frame_size = lowering.scope.main_frame.size;
        main.variables = take(&mut lowering.scope.main_frame.variables);
        for barrier in barriers.iter_mut().filter(|barrier| barrier.parties == 0) {
            barrier.parties = barrier.members.max(1);
        }
        let mut histograms = Vec::from_iter(take(&mut lowering.scope.histograms));
        histograms.sort_by_key(|&(_, index)| index);
        let histograms = histograms.into_iter().map(|(name, _)| name).zip(take(&mut lowering.measured_at));
        Program {
            backend: lowering.backend(),
            main,
            groups,
            children: take(&mut lowering.children),
            signals,
            sites: take(&mut lowering.sites),
            texts: take(&mut lowering.scope.texts),
            latches,
            counters,
            histograms: histograms.map(|(name, measured_at)| Histogram { name, measured_at }).collect(),
            barriers,
            gates: take(&mut lowering.gates).into_iter().map(|state| state.gate).collect(),
            ipc_handles: take(&mut lowering.ipc_handles),
            fault_plan: take(&mut lowering.fault_plan),
            images: take(&mut lowering.images),
            functions: take(&mut lowering.functions),
            symbols: take(&mut lowering.symbols),
            data_paths: take(&mut lowering.data_paths),
            warmup,
            traced_steps: 0,
            instrument: Instrument::None,
        }
    }
}

fn parties(lowering: &mut Lowering, node: &Node) -> Checked<u32> {
    match lowering.count(node, limits::THREADS + 1, "parties")? {
        0 if !lowering.scope.is_dead => node.fault("a barrier needs at least one party").into(),
        parties => Ok(parties),
    }
}
