//! Which steps a failing step depends on. It needs no run, so it serves where no other runtime can be asked.
//!
//! A step *needs* some things, and *affects* some. A step is kept if it affects what a kept step needs.

use std::collections::{HashMap, HashSet};

use super::failure::Failure;
use super::lab::Planned;
use super::outline::{
    self, Entry, Home, ancestors, declared_names, field, members, op_name, words, words_of_step,
};
use crate::api::types::HandleKind;
use crate::api::{Function, Type};
use crate::effects::{self, Effect, Work};
use crate::program::{Action, Call, Expectation, Holds, Program};
use crate::tree::{Op, Origin, Owner, Scenario};

/// They change nothing.
const ONLOOKERS: [&str; 3] = ["check", "assert", "print"];

/// They decide when their thread goes on.
const WAITS: [&str; 3] = ["wait", "barrier", "wait_inside"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing<'a> {
    Name(&'a str),
    /// The work in a stream of that name, or in those that have none.
    WorkIn(Option<&'a str>),
    AllWork,
    /// That the host has waited for a device.
    DeviceSync,
    /// The current device, the contexts, the limits and the like.
    Settings,
    LastError,
    DataFiles,
    /// How much memory and the like the process and its device have in use.
    Usage,
    /// What runs inside the step at this position.
    Inside(usize),
    /// The waits in the group or the routine of this name, or else in the main thread.
    WaitsIn(Option<&'a str>),
}

#[derive(Default)]
struct Role<'a> {
    needs: Vec<Thing<'a>>,
    affects: Vec<Thing<'a>>,
    /// What it needs too if the work's progress matters, and not only its data.
    work: Vec<Thing<'a>>,
    /// Whether its answer depends on that progress.
    asks_about_work: bool,
    is_sync: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only through the scenario's names, which makes a good guess.
    Names,
    /// Through the runtime's own state too.
    Everything,
}

#[derive(Default)]
pub struct Dependencies {
    /// With the failing step, and the steps that hold any of them.
    pub steps: HashSet<Origin>,
    pub names: HashSet<String>,
    /// Whether one of the steps asks how much is in use.
    pub measures_usage: bool,
    /// The steps that the failing one's thread never came to.
    pub unreached: Vec<Origin>,
}

pub fn find(scenario: &Scenario, planned: &Planned, failure: &Failure, reach: Reach) -> Dependencies {
    let entries = outline::outline(scenario);
    let roles = roles(scenario, &entries, planned);
    let failing = entries.iter().position(|entry| Some(Owner::Step(entry.step.origin)) == failure.step);
    let mut by_thing: HashMap<Thing, Vec<usize>> = HashMap::new();
    let too_late = failing.map(|failing| steps_after(&entries, failing)).unwrap_or_default();
    for (position, role) in roles.iter().enumerate().filter(|(position, _)| !too_late.contains(position)) {
        role.affects.iter().for_each(|&thing| by_thing.entry(thing).or_default().push(position));
    }

    // A top-level `assert` needs its counters and histograms.
    let judged = scenario.ending.0.iter().filter(|(key, _)| Some(Owner::Key(key.clone())) == failure.step);
    let mut needs = Vec::from_iter(judged.flat_map(|(_, conditions)| words(conditions)).map(Thing::Name));
    needs.push(Thing::Settings);
    let mut work_matters = failure.is_a_hang() || failing.is_some_and(|failing| roles[failing].is_sync);
    let (mut waiting, mut work) = (Vec::from_iter(failing), Vec::new());
    needs.extend(failing.map(Thing::Inside));
    let unreached = too_late.iter().map(|&position| entries[position].step.origin).collect();
    let mut found = Dependencies { unreached, ..Dependencies::default() };
    while !(waiting.is_empty() && needs.is_empty()) {
        for position in waiting.drain(..).filter(|&it| found.steps.insert(entries[it].step.origin)) {
            let role = &roles[position];
            needs.extend(&role.needs);
            work.extend(&role.work);
            work_matters |= role.asks_about_work;
        }
        if work_matters {
            needs.append(&mut work);
        }
        for thing in needs.drain(..) {
            found.measures_usage |= thing == Thing::Usage;
            match thing {
                Thing::Name(name) => _ = found.names.insert(name.to_owned()),
                Thing::WorkIn(Some(_)) | Thing::Inside(_) => {}
                _ if reach == Reach::Names => continue,
                _ => {}
            }
            waiting.extend(by_thing.remove(&thing).unwrap_or_default());
        }
    }
    for position in
        Vec::from_iter((0..entries.len()).filter(|&it| found.steps.contains(&entries[it].step.origin)))
    {
        found.steps.extend(ancestors(&entries, position).map(|holder| entries[holder].step.origin));
    }
    found
}

/// Those that its own thread would come to only once it is over.
fn steps_after(entries: &[Entry], failing: usize) -> HashSet<usize> {
    let runs_in_place =
        |it: usize| entries[it].step.op == Op::Group || op_name(entries[it].step) == Some("repeat");
    let home = entries[failing].home;
    let may_run_again = match home {
        Home::Main => false,
        Home::Group(group) => group.keys.get("count").is_some() || group.keys.get("start").is_some(),
        Home::Routine(_) => true,
    };
    if may_run_again || !ancestors(entries, failing).all(runs_in_place) {
        return HashSet::new();
    }
    let later = (failing + 1..entries.len()).skip_while(|&it| entries[it].depth > 0);
    later.filter(|&it| entries[it].home.is(home)).collect()
}

fn roles<'a>(scenario: &'a Scenario, entries: &[Entry<'a>], planned: &'a Planned) -> Vec<Role<'a>> {
    let (case, program) = (&planned.case, &planned.case.program);
    let owner =
        |site: u32| planned.written.owner(case.sources.location(program.sites[site as usize].span).line);
    let mut actions: HashMap<_, Vec<&Action>> = HashMap::new();
    for step in program.bodies().flat_map(|(_, body)| body.every_step()) {
        actions.entry(owner(step.site)).or_default().push(&step.action);
        let used_at = |&site: &u32| program.sites[site as usize].used_at;
        std::iter::successors(used_at(&step.site), used_at)
            .for_each(|site| _ = actions.entry(owner(site)).or_default());
    }
    let variables = || program.bodies().flat_map(|(_, body)| &body.variables);
    let streams = variables().filter(|variable| variable.holds == Holds::Handle(HandleKind::Stream));
    let streams: HashSet<&str> = streams.map(|variable| variable.name.as_str()).collect();
    let mut names = own_names(scenario, program);
    // A loop's index ties together only its own steps.
    for index in entries.iter().filter_map(|entry| field(entry.step, "index")?.text()) {
        names.remove(index);
    }
    let names_in = |step| words_of_step(step).filter(|word| names.contains(word));

    let role = |(position, entry): (usize, &Entry<'a>)| {
        let (step, owner) = (entry.step, Owner::Step(entry.step.origin));
        let mut role = Role::default();
        let holders = ancestors(entries, position).map(|holder| entries[holder].step);
        role.needs.extend(holders.chain([step]).flat_map(names_in).map(Thing::Name));
        let body = entry.home.name();
        role.needs.extend(body.map(Thing::Name).into_iter().chain([Thing::WaitsIn(body)]));
        let used = scenario.routines.iter().filter(|routine| names_in(step).any(|name| name == routine.name));
        role.needs
            .extend(used.filter_map(|routine| routine.keys.get("params")).flat_map(members).map(Thing::Name));
        role.asks_about_work = ["within", "measure"].iter().any(|key| step.keys.get(key).is_some());
        let is_onlooker = op_name(step).is_some_and(|op| ONLOOKERS.contains(&op)) && !role.asks_about_work;
        // A step under a `when` that is false for the whole case has no entry.
        let Some(actions) = actions.get(&Some(&owner)).filter(|_| !is_onlooker) else { return role };
        role.affects.extend(ancestors(entries, position).map(Thing::Inside));
        role.affects.extend(op_name(step).filter(|op| WAITS.contains(op)).map(|_| Thing::WaitsIn(body)));
        if role.asks_about_work || step.keys.get("new_threads").is_some() {
            role.needs.push(Thing::Inside(position));
        }
        let mut own_calls = Vec::new();
        for action in actions {
            match action {
                Action::Call(call) => own_calls.push(call),
                Action::ProcessInfo { .. } => role.needs.push(Thing::Usage),
                _ => {}
            }
        }
        let moves_data = own_calls.iter().any(|call| call.function().is_some_and(moves_data));
        for name in names_in(step) {
            if streams.contains(name) {
                role.affects.push(Thing::WorkIn(Some(name)));
                role.work.push(Thing::WorkIn(Some(name)));
            }
            // Work in a stream changes the data that it names, and leaves the stream as it is.
            if !(moves_data && streams.contains(name)) {
                role.affects.push(Thing::Name(name));
            }
        }
        if field(step, "path").is_some() {
            role.needs.push(Thing::DataFiles);
            role.affects.push(Thing::DataFiles);
        }
        own_calls.iter().for_each(|call| role.add_call(call));
        role
    };
    entries.iter().enumerate().map(role).collect()
}

impl Role<'_> {
    /// What a call does besides using the scenario's names.
    fn add_call(&mut self, call: &Call) {
        if call.expect != Expectation::Success {
            self.affects.push(Thing::LastError);
        }
        let Some(function) = call.function() else { return self.affects.push(Thing::Settings) };
        let (effect, parameters) = (effects::kind_of(function), function.description().parameters);
        let takes =
            |kind| parameters.iter().position(|it| matches!(it.kind, Type::Handle(taken) if taken == kind));
        let (stream, event) = (takes(HandleKind::Stream), takes(HandleKind::Event));
        let has_outputs = parameters.iter().any(|parameter| parameter.kind.output().is_some());
        let names_an_object = parameters.iter().any(|parameter| {
            matches!(
                parameter.kind,
                Type::Handle(_) | Type::Address | Type::Bytes(..) | Type::HostStub | Type::Symbol
            )
        });
        let is_about_work = stream.or(event).is_some();

        match function {
            Function::MemGetInfo | Function::MemPoolGetAttribute | Function::DeviceGetGraphMemAttribute => {
                self.needs.push(Thing::Usage)
            }
            _ if matches!(effect, Effect::None) && has_outputs => {}
            _ => self.affects.push(Thing::Usage),
        }
        if is_about_work || moves_data(function) {
            self.needs.push(Thing::DeviceSync);
            self.affects.push(Thing::AllWork);
            self.work.push(Thing::WorkIn(None));
            if stream.map_or(event.is_none(), |stream| call.arguments[stream].as_constant().is_some()) {
                // A sync of the default stream names nothing, and orders as one of the device does.
                self.affects.push(if moves_data(function) { Thing::WorkIn(None) } else { Thing::DeviceSync });
            }
        }
        match effect {
            _ if matches!(
                function,
                Function::GetLastError | Function::PeekAtLastError | Function::ExtGetLastError
            ) =>
            {
                self.needs.push(Thing::LastError);
                self.affects.push(Thing::LastError);
            }
            Effect::Synchronize { work: Work::Device } => {
                self.is_sync = true;
                self.affects.push(Thing::DeviceSync);
                self.work.push(Thing::AllWork);
            }
            Effect::Synchronize { .. } => self.is_sync = true,
            Effect::Query { .. } => self.asks_about_work = true,
            Effect::None | Effect::OnGraph(_) if is_about_work && has_outputs => self.asks_about_work = true,
            Effect::None if !has_outputs && !names_an_object && call.returned.is_none() => {
                self.affects.push(Thing::Settings)
            }
            Effect::SetDevice { .. }
            | Effect::Reset
            | Effect::CreateContext { .. }
            | Effect::RetainPrimaryContext { .. }
            | Effect::PushContext { .. }
            | Effect::PopContext { .. }
            | Effect::SetContext { .. } => self.affects.push(Thing::Settings),
            _ => {}
        }
    }
}

fn moves_data(function: Function) -> bool {
    matches!(
        effects::kind_of(function),
        Effect::Copy { .. } | Effect::CopyBatch { .. } | Effect::Fill { .. } | Effect::Launch { .. }
    )
}

/// Those of everything that steps can change, which leaves out the params and the axes.
fn own_names<'a>(scenario: &'a Scenario, program: &'a Program) -> HashSet<&'a str> {
    let variables = program.bodies().flat_map(|(_, body)| &body.variables).map(|variable| &variable.name);
    let bodies = scenario.routines.iter().chain(&scenario.threads).map(|body| &body.name);
    let params = scenario.routines.iter().filter_map(|routine| routine.keys.get("params")).flat_map(members);
    let shared = (program.latches.iter())
        .chain(program.counters.iter().map(|counter| &counter.name))
        .chain(program.histograms.iter().map(|histogram| &histogram.name))
        .chain(program.barriers.iter().map(|barrier| &barrier.name))
        .chain(program.children.iter().map(|child| &program.texts[child.name as usize]));
    variables
        .chain(bodies)
        .chain(shared)
        .map(String::as_str)
        .chain(params)
        .chain(declared_names(scenario))
        .collect()
}
