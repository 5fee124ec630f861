//! Puts a file's parts in the order that they run: the main thread's body, and each group's.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::keys;
use super::optional::{duration, holds, optional};
use crate::api::Release;
use crate::expr::Template;
use crate::limits;
use crate::lowering::{Emit, Field, Fields, Lowering, declarations, lower_steps};
use crate::ops::declarations::create_declared;
use crate::ops::ipc;
use crate::ops::processes::signals;
use crate::program::{
    Action, Barrier, Body, Counter, Group, Instrument, Program, SignalHandler, Site, Steps,
};
use crate::scope::{Binding, Owner, Shared};
use crate::span::{Checked, Excerpt};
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

/// `unused_groups` gets those from other files that no step starts.
pub fn bodies(lowering: &mut Lowering, file: &Fields, unused_groups: &mut HashSet<String>) -> Bodies {
    let mut bodies = Bodies::default();
    bodies.declare_shared(lowering, file);
    let groups = declare_groups(lowering, file);
    bodies.warmup = optional(lowering, file, "warmup", duration)
        .map_or(Duration::ZERO, |warmup| warmup.unwrap_or(Duration::MAX));
    bodies.main.stall = optional(lowering, file, "stall", duration).flatten();

    lowering.scope().enter(Owner::Thread);
    let resources = lowering.collect(|lowering| {
        create_declared(lowering, file);
        Ok(())
    });
    let setup = section(lowering, file, "setup");
    if groups.iter().any(|group| !group.is_manual) {
        lowering.starts.note_automatic();
    }
    let steps = section(lowering, file, "steps");
    // Threads see every name that the main thread has while they run.
    bodies.groups =
        (0..).zip(&groups).map(|(index, group)| group.lower(index, lowering, &mut bodies.barriers)).collect();
    if bodies.main.stall.is_some() {
        groups.iter().zip(&bodies.groups).for_each(|(declared, group)| declared.doubt_stall(group, lowering));
    }
    let barriers_before_teardown = lowering.barriers.take();
    let teardown = section(lowering, file, "teardown");
    let teardown_barriers = lowering.barriers.take();
    enrol(&mut bodies.barriers, &(&barriers_before_teardown | &teardown_barriers), 1);

    let (start, end) = (file.get("threads"), file.get("teardown").or(file.get("steps")));
    let [start, end] = [start, end].map(|node| node.map_or(file.span, |node| node.span));
    bodies.main.steps = lowering.collect(|lowering| {
        refuse_empty_groups(lowering, &groups);
        lowering.registrations.emit(&mut lowering.emitter);
        lowering.emit_all(resources);
        lowering.gates.create(&mut lowering.emitter, &lowering.context);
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
        lowering.gates.destroy(&mut lowering.emitter);
        lowering.resources().destroy_declared();
        Ok(())
    });
    lowering.scope().leave();
    for fault in lowering.spanning_barriers.enrol_children(&mut bodies.barriers) {
        lowering.refuse(fault);
    }

    for (index, group) in groups.iter().enumerate() {
        if !group.is_manual || lowering.starts.is_named_by_a_step(index as u32) {
            continue;
        }
        // A file need not use all that it takes over.
        if group.name.span.file != 0 {
            unused_groups.insert(group.name.text.to_owned());
        } else if lowering.fault_count() == 0 {
            let fault = group.name.fault(format!("no step starts `{}`", group.name.text));
            lowering.refuse(fault.help(format!("add `start: {}` to some thread's steps", group.name.text)));
        }
    }
    bodies
}

fn section(lowering: &mut Lowering, owner: &Fields, key: &str) -> Steps {
    lowering.collect(|lowering| owner.map(key, |node| lower_steps(lowering, node)).map(drop))
}

fn enrol(barriers: &mut [Barrier], named: &BTreeSet<u32>, threads: u32) {
    named.iter().for_each(|&barrier| barriers[barrier as usize].members += threads);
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
    let rounds = 1 + joined().filter(|(index, _)| lowering.starts.is_started_by_a_group(*index)).count();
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
            lowering.scope().declare(name, Binding::Shared(Shared::Group, groups.len() as u32))
        });
        let count = optional(lowering, &fields, "count", |lowering, node| {
            lowering.read().count(node, limits::THREADS, "threads in a case")
        });
        let start = optional(lowering, &fields, "start", |lowering, node| {
            lowering.read().choice(node, "way to start", &keys::STARTS)
        });
        let is_detached = optional(lowering, &fields, "detach", holds).unwrap_or(false);
        lowering.scope().group_sizes.push(count.unwrap_or(1));
        threads += count.unwrap_or(1);
        if threads > limits::THREADS && !lowering.is_dead() {
            lowering.refuse(name.fault(format!(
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
        let mut sites = group.body.every_step().into_iter().map(|step| lowering.emitter.site(step));
        if self.fields.get("stall").is_none() && sites.any(Site::is_under_stall) {
            let warning =
                self.name.fault(format!("the file's `stall` does not cover the group `{}`", group.name));
            lowering.scope().warn(warning.help("give the group a `stall` of its own, or `stall: forever`"));
        }
    }

    fn lower(&self, index: u32, lowering: &mut Lowering, barriers: &mut [Barrier]) -> Group {
        let stall = optional(lowering, &self.fields, "stall", duration).flatten();
        let (steps, frame) = lowering.in_group(index, |lowering| {
            lowering.at(self.name.span, "thread", |lowering| {
                lowering.collect(|lowering| {
                    create_declared(lowering, &self.fields);
                    lowering.emit(Action::Ready);
                    let steps = section(lowering, &self.fields, "steps");
                    lowering.emit_all(steps);
                    lowering.emit(Action::EndMetrics);
                    let named = lowering.barriers.take();
                    enrol(barriers, &named, self.count);
                    leave(lowering, &named);
                    lowering.resources().destroy_declared();
                    Ok(())
                })
            })
        });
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
    for (name, node) in file.get(key).map(declarations).unwrap_or_default() {
        lowering.attempt(|lowering| {
            let fields = Fields::read_map(key, name.span, node, options);
            declare(lowering, name.scalar("a name")?, fields.verify()?)
        });
        name.as_scalar().inspect(|name| lowering.scope().excuse(name.text));
    }
}

impl Bodies {
    fn declare_shared(&mut self, lowering: &mut Lowering, file: &Fields) {
        declare_each(lowering, file, "latches", &[], |lowering, name, _| {
            self.latches.push(name.text.to_owned());
            lowering.scope().declare(name, Binding::Shared(Shared::Latch, self.latches.len() as u32 - 1))
        });
        declare_each(lowering, file, "counters", keys::COUNTER, |lowering, name, options| {
            let unit = options.map("unit", |node| lowering.read().choice(node, "unit", &keys::UNITS))?;
            let unit = unit.map(|unit| keys::UNITS[unit].to_owned());
            self.counters.push(Counter { name: name.text.to_owned(), unit });
            lowering.scope().declare(name, Binding::Shared(Shared::Counter, self.counters.len() as u32 - 1))
        });
        declare_each(lowering, file, "barriers", keys::BARRIER, |lowering, name, options| {
            let parties = options.map("parties", |node| parties(lowering, node))?.unwrap_or(0);
            let spin = options.map("spin", |node| holds(lowering, node))?.unwrap_or(false);
            let spans_processes = options
                .map("across", |node| lowering.read().choice(node, "reach", &keys::REACHES))?
                == Some(1);
            if spans_processes {
                lowering.spanning_barriers.declare(self.barriers.len() as u32, name.span);
            }
            self.barriers.push(Barrier {
                name: name.text.to_owned(),
                parties,
                members: 0,
                spin,
                spans_processes,
            });
            lowering.scope().declare(name, Binding::Shared(Shared::Barrier, self.barriers.len() as u32 - 1))
        });
        declare_each(lowering, file, "gates", &[], |lowering, name, _| {
            lowering.gates.declare(lowering.emitter.scope(), name)
        });
        declare_each(lowering, file, "ipc_handles", ipc::DECLARATION, |lowering, name, options| {
            lowering.ipc_handles.declare(lowering.emitter.read(), name, options.get("count"))
        });
        let signals = optional(lowering, file, "signals", |_, node| node.map("a map of signals"));
        for entry in signals.unwrap_or_default() {
            self.signals.extend(lowering.attempt(|lowering| signals::handler(&mut lowering.emitter, entry)));
        }
    }

    pub fn into_program(self, mut lowering: Lowering) -> Program {
        let Self { mut main, groups, latches, counters, mut barriers, signals, warmup } = self;
        main.steps.splice(..0, lowering.emitter.skips_outside_steps());
        let Release { backend, version: runtime_version } = lowering.release();
        let (scope, sites, functions) = lowering.emitter.finish();
        (main.frame_size, main.variables) = (scope.main_frame.size, scope.main_frame.variables);
        for barrier in barriers.iter_mut().filter(|barrier| barrier.parties == 0) {
            barrier.parties = barrier.members.max(1);
        }
        Program {
            backend,
            runtime_version,
            main,
            groups,
            children: lowering.children.finish(),
            signals,
            sites,
            texts: scope.texts,
            has_found_texts: scope.has_found_texts,
            latches,
            counters,
            histograms: lowering.histograms.finish(),
            barriers,
            gates: lowering.gates.finish(),
            ipc_handles: lowering.ipc_handles.finish(),
            fault_plan: lowering.thread_faults.finish(),
            images: lowering.images.finish(),
            functions,
            symbols: lowering.symbols.finish(),
            data_paths: lowering.paths.finish(),
            warmup,
            traced_steps: 0,
            observed: None,
            instrument: Instrument::None,
        }
    }
}

fn parties(lowering: &mut Lowering, node: &Node) -> Checked<u32> {
    match lowering.read().count(node, limits::THREADS + 1, "parties")? {
        0 if !lowering.is_dead() => node.fault("a barrier needs at least one party").into(),
        parties => Ok(parties),
    }
}
