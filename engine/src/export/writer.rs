//! Steps as C++ statements, each beside the line that it comes from.

use std::collections::{BTreeSet, HashSet};

use super::calls::is_registration;
use super::expressions::{c_type, duration};
use super::names::{Names, Thing, in_comment};
use crate::api::{Backend, Library};
use crate::explain::Notation;
use crate::expr::{Expr, Place, Slot, Type};
use crate::program::{
    Action, Case, Holds, Intervention, ProcessAction, ProcessFact, Program, Recipient, Region, Repeat, Step,
    ThreadSource,
};
use crate::span::Diagnostic;

pub struct Writer<'a> {
    case: &'a Case,
    pub notation: Notation<'a>,
    /// None for the main thread.
    pub group: Option<usize>,
    pub names: Names,
    /// The variables that an expression has read.
    pub read: HashSet<String>,
    /// Those that an earlier pass found to be read. The others' bookkeeping is left out.
    needed: Option<HashSet<String>>,
    /// By their first slots.
    pub main_variables_used: BTreeSet<u32>,
    pub libraries: HashSet<Library>,
    pub is_after_exit: bool,
    pub refusals: BTreeSet<Diagnostic>,
    pub site: u32,
    text: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub fn new(case: &'a Case, needed: Option<HashSet<String>>) -> Self {
        let program = &case.program;
        Self {
            case,
            notation: Notation { program, main: &program.main, body: &program.main },
            group: None,
            names: Names::new(),
            read: HashSet::new(),
            needed,
            main_variables_used: BTreeSet::new(),
            libraries: HashSet::new(),
            is_after_exit: false,
            refusals: BTreeSet::new(),
            site: 0,
            text: String::new(),
            depth: 1,
        }
    }

    pub fn program(&self) -> &'a Program {
        self.notation.program
    }

    pub fn backend(&self) -> Backend {
        self.program().backend
    }

    pub fn refuse(&mut self, what: &str) {
        let span = self.program().sites[self.site as usize].span;
        self.refusals.insert(Diagnostic::new(span, format!("`export` cannot express {what}")));
    }

    /// What `write` writes, which is kept out of the text.
    pub fn collect(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.text);
        write(self);
        std::mem::replace(&mut self.text, outer)
    }

    pub fn bare_line(&mut self, code: &str) {
        self.text += &format!("{}{code}\n", "  ".repeat(self.depth));
    }

    pub fn line(&mut self, code: &str) {
        let span = self.program().sites[self.site as usize].span;
        let location = self.case.sources.location(span);
        let place = if span.file == 0 {
            format!("line {}", location.line)
        } else {
            in_comment(&location.to_string())
        };
        self.bare_line(&format!("{code}  // {place}"));
    }

    pub fn block(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{").trim_start());
        self.indented(write);
        self.bare_line("}");
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// A call whose argument is a lambda with the steps. It copies the variables that they use.
    pub fn closure(&mut self, function: &str, steps: &[Step]) {
        let outer = std::mem::take(&mut self.main_variables_used);
        let body = self.collect(|writer| writer.indented(|writer| writer.steps(steps)));
        let used = std::mem::replace(&mut self.main_variables_used, outer);
        let names = used.into_iter().map(|index| self.variable(Slot { in_main_frame: true, index }).0);
        let copies: String = names.map(|name| format!(", {name} = {name}")).collect();
        self.line(&format!("{function}([={copies}]() mutable {{"));
        self.text += &body;
        self.bare_line("});");
    }

    pub fn steps(&mut self, steps: &[Step]) {
        let outer = self.site;
        for step in steps {
            self.site = step.site;
            self.step(&step.action);
        }
        self.site = outer;
    }

    fn step(&mut self, action: &Action) {
        let program = self.program();
        let is_nvccs = |step: &Action| matches!(step, Action::Call(call) if is_registration(call.function) && program.backend == Backend::Cuda);
        let has_metrics = !self.case.assertions.is_empty() || !program.warmup.is_zero();
        let code = match action {
            _ if is_nvccs(action) => return,
            Action::AtExit(steps) if steps.first().is_some_and(|step| is_nvccs(&step.action)) => return,
            Action::AtExit(steps) => return self.closure("at_exit", steps),
            Action::Call(call) => return self.call(call),
            Action::Native(_) => return self.refuse("`call`"),
            Action::Set(place, value) => return self.assign(place, value),
            Action::If { condition, steps } => {
                let head = format!("if ({})", self.value(condition, Type::Boolean));
                return self.block(&head, |writer| writer.steps(steps));
            }
            Action::Repeat(repeat) => return self.repeat(repeat),
            Action::Timed { within, histogram, steps } => {
                return self.timed(within.as_ref(), *histogram, steps);
            }
            Action::Process(action) => return self.process_action(action),

            Action::Start(groups) => {
                let groups: Vec<_> = groups.iter().map(|&group| self.shared(Thing::Group(group))).collect();
                groups.iter().for_each(|group| self.line(&format!("{group}.start();")));
                return groups.iter().for_each(|group| self.line(&format!("{group}.wait_until_ready();")));
            }
            Action::Ready => {
                let group = self.shared(Thing::Group(self.group.unwrap_or_default() as u32));
                self.bare_line(&format!("{group}.ready();"));
                return self.limit_calls();
            }
            Action::BeginMetrics => {
                if has_metrics {
                    self.bare_line(&format!(
                        "warm_from = now() + {};",
                        duration(program.warmup.as_nanos().min(1 << 62) as i64)
                    ));
                }
                return self.limit_calls();
            }
            Action::EndMetrics if has_metrics => return self.bare_line("measured_until = now();"),
            Action::EndMetrics | Action::Leave(_) => return,
            Action::Join { group, .. } => format!("{}.join();", self.shared(Thing::Group(*group))),
            Action::Barrier(barrier) if program.barriers[*barrier as usize].spans_processes => {
                return self.refuse("a barrier across processes");
            }
            Action::Barrier(barrier) => format!("{}.arrive();", self.shared(Thing::Barrier(*barrier))),
            Action::Raise(latch) => format!("{} = true;", self.shared(Thing::Latch(*latch))),
            Action::WaitForLatch(latch) => {
                wait_until(&format!("{}.load()", self.shared(Thing::Latch(*latch))))
            }
            Action::WaitUntil(condition) => wait_until(&self.value(condition, Type::Boolean)),
            Action::WaitInside(_) => return self.refuse("`wait_inside`; a `sleep` may do in its place"),
            Action::Sleep(time) => format!("sleep_for({});", self.value(time, Type::Duration)),
            Action::Increment { counter, by } => {
                format!("{}.add({});", self.shared(Thing::Counter(*counter)), self.integer(by))
            }

            Action::NewThreads(new) => {
                let (set, count) =
                    (self.shared(Thing::ThreadSet(new.into.name)), self.place(&Place::Slot(new.into.count)));
                if self.group.is_some() {
                    self.refuse("`new_threads` in a thread group");
                }
                return self.block("", |writer| {
                    writer.bare_line("const ThreadIds known = threads_except();");
                    writer.steps(&new.steps);
                    writer.bare_line(&format!("{set} = threads_except(known);"));
                    writer.bare_line(&format!("{count} = {set}.size();"));
                });
            }
            Action::ThreadFault(fault) => {
                let ThreadSource::Set(set) = fault.targets.source else {
                    return self.refuse("stopping the scenario's own threads");
                };
                let all = self.shared(Thing::ThreadSet(set.name));
                let ids = fault
                    .targets
                    .index
                    .as_ref()
                    .map(|index| format!("{{{all}.at({})}}", self.integer(index)));
                format!("{}_threads({});", Intervention::name(fault.intervention), ids.unwrap_or(all))
            }
            Action::Release(gate) => {
                // The variable itself, and not a callback's copy.
                let mapped = self.integer(&Expr::Slot(program.gates[*gate as usize].mapped_releases));
                format!("{}.release(scenario::{mapped});", self.shared(Thing::Gate(*gate)))
            }
            Action::WaitAtGate { gate, ticket } => wait_until(&format!(
                "{}.releases >= {}",
                self.shared(Thing::Gate(*gate)),
                self.operand(ticket, Type::Integer)
            )),

            Action::Fill { region, value } => {
                format!("{}.fill({});", self.elements(region), self.formula(value, region))
            }
            Action::Check(check) => {
                let tolerance =
                    check.tolerance.as_ref().map(|by| format!(", {}", self.value(by, Type::Float)));
                let formula = self.formula(&check.equals, &check.region);
                format!("{}.check({formula}{});", self.elements(&check.region), tolerance.unwrap_or_default())
            }
            Action::Read { region, into } => {
                format!("{} = {}.read();", self.place(into), self.elements(region))
            }
            Action::Hash { region, into } => {
                format!("{} = {}.hash();", self.place(into), self.elements(region))
            }
            Action::HashFile { path, size, into } => {
                let size = size.as_ref().map(|size| format!(", {}", self.integer(size)));
                format!("{} = hash_file({}{});", self.place(into), self.text(path), size.unwrap_or_default())
            }
            Action::ProcessInfo { fact, into } => {
                let value = match fact {
                    ProcessFact::ResidentMemory => "resident_bytes()",
                    // The listing has a descriptor of its own.
                    ProcessFact::Descriptors => "count_entries(\"/proc/self/fd\") - 1",
                    ProcessFact::Threads => "count_entries(\"/proc/self/task\")",
                };
                format!("{} = {value};", self.place(into))
            }
            Action::Assert(assertion) => {
                format!("ASSERT(({}));", self.value(&assertion.condition, Type::Boolean))
            }
            Action::JudgeGrowth(_) => return self.refuse("`leak_check`"),
            Action::Print(text) => format!("print_line({});", self.text(text)),
            Action::Skip(text) => format!("end_with(77, join_text(\"skip: \", {}));", self.text(text)),
            Action::Fail(text) => format!("fail({});", self.text(text)),
        };
        self.line(&code);
    }

    fn limit_calls(&mut self) {
        if let Some(stall) = self.notation.body.stall {
            self.bare_line(&format!("call_limit = {};", duration(stall.as_nanos() as i64)));
        }
    }

    fn is_needed(&self, variable: &str) -> bool {
        self.needed.as_ref().is_none_or(|needed| needed.contains(variable))
    }

    fn assign(&mut self, place: &Place, value: &Expr) {
        let variable = self.notation.variable_of(place);
        let name = self.variable(variable.first).0;
        if !self.is_needed(&name) {
            return;
        }
        let value = match variable.holds {
            Holds::Value(_) if self.is_pointer(value) => format!("int64_t({})", self.integer(value)),
            Holds::Value(value_type) => self.value(value, value_type),
            Holds::Liveness => self.value(value, Type::Boolean),
            Holds::Pointer => self.pointer(value),
            Holds::Handle(_) => format!("as({})", self.integer(value)),
        };
        let place = self.place(place);
        self.line(&format!("{place} = {value};"));
    }

    /// The index is left at its last value, as in the scenario.
    fn repeat(&mut self, repeat: &Repeat) {
        let (index, pass) = (self.place(&Place::Slot(repeat.index)), format!("pass_{}_", self.depth));
        let mut start = format!("int64_t {pass} = 0");
        let limit = match &repeat.times {
            Some(Expr::Constant(times)) => format!("{pass} < {times}"),
            Some(times) => {
                start += &format!(", {pass}count = {}", self.integer(times));
                format!("{pass} < {pass}count")
            }
            None => String::new(),
        };
        let mut endings = Vec::from_iter(repeat.until.as_ref().map(|until| self.value(until, Type::Boolean)));
        if let Some(time) = &repeat.duration {
            start += ", started = now()";
            endings.push(format!("now() - started >= {}", self.operand(time, Type::Duration)));
        }
        self.block(&format!("for ({start}; {limit}; ++{pass})"), |writer| {
            if writer.is_needed(&index) {
                writer.bare_line(&format!("{index} = {pass};"));
            }
            writer.steps(&repeat.steps);
            endings.iter().for_each(|ending| writer.bare_line(&format!("if ({ending}) break;")));
        });
    }

    fn timed(&mut self, within: Option<&Expr>, histogram: Option<u32>, steps: &[Step]) {
        self.block("", |writer| {
            writer.bare_line("const int64_t started = now();");
            writer.steps(steps);
            writer.bare_line("const int64_t took = now() - started;");
            if let Some(histogram) = histogram.map(|histogram| writer.shared(Thing::Histogram(histogram))) {
                writer.bare_line(&format!("{histogram}.add(took);"));
            }
            if let Some(limit) = within.map(|limit| writer.operand(limit, Type::Duration)) {
                writer.line(&format!("ASSERT(took <= {limit});"));
            }
        });
    }

    fn process_action(&mut self, action: &ProcessAction) {
        let program = self.program();
        let code = match action {
            ProcessAction::Fork(_) if !self.case.assertions.is_empty() => {
                return self.refuse("a `fork` together with an `assert` over all processes");
            }
            ProcessAction::Fork(child) => {
                let head = format!("if ({}.fork())", self.shared(Thing::Child(*child)));
                return self.block(&head, |writer| {
                    let name = writer
                        .value(&Expr::Constant(program.children[*child as usize].name.into()), Type::Text);
                    writer.bare_line(&format!("process = {name};"));
                    let counters =
                        (0..program.counters.len() as u32).map(|it| (Thing::Counter(it), "total = 0"));
                    let children =
                        (0..program.children.len() as u32).map(|it| (Thing::Child(it), "running.clear()"));
                    for (thing, reset) in counters.chain(children) {
                        let name = writer.shared(thing);
                        writer.bare_line(&format!("{name}.{reset};"));
                    }
                });
            }
            ProcessAction::Join(child) => format!("{}.join();", self.shared(Thing::Child(*child))),
            ProcessAction::Signal { signal, process, threads: None } => match process {
                Recipient::Itself => format!("::kill(::getpid(), {signal});"),
                Recipient::Parent => format!("::kill(::getppid(), {signal});"),
                Recipient::Child(child) => format!("{}.send({signal});", self.shared(Thing::Child(*child))),
            },
            ProcessAction::Exit { .. } if !self.case.assertions.is_empty() => {
                return self.refuse("an `exit` together with a top-level `assert`");
            }
            ProcessAction::Exit { code, runs_handlers } => {
                format!("::{}({});", if *runs_handlers { "exit" } else { "_exit" }, self.integer(code))
            }
            ProcessAction::Signal { .. } => return self.refuse("a signal to one thread"),
            ProcessAction::Timer { .. } => return self.refuse("a periodic signal"),
            ProcessAction::Spawn { .. } => return self.refuse("`spawn`"),
            ProcessAction::Publish { .. } | ProcessAction::Receive { .. } => {
                return self.refuse("IPC handles");
            }
        };
        self.line(&code);
    }

    fn elements(&mut self, region: &Region) -> String {
        let mut arguments = vec![self.pointer(&region.address), self.integer(&region.size)];
        let is_freed_by_a_step = |step: &&Step| {
            let op = &self.program().texts[self.program().sites[step.site as usize].op as usize];
            matches!(&step.action, Action::Set(place, Expr::Constant(0)) if place.load() == region.live && op != "destroy")
        };
        if self.notation.body.every_step().iter().any(is_freed_by_a_step) {
            arguments[0] = format!("{} ? {} : nullptr", self.integer(&region.live), arguments[0]);
        }
        if region.offset != Expr::Constant(0) || region.count.is_some() {
            arguments.push(self.integer(&region.offset));
        }
        arguments.extend(region.count.as_ref().map(|count| self.integer(count)));
        format!("Elements<{}>({})", c_type(region.scalar), arguments.join(", "))
    }

    fn formula(&mut self, value: &Expr, region: &Region) -> String {
        let parameter = if value.depends_on_element() { "int64_t element" } else { "int64_t" };
        format!("[&]({parameter}) {{ return {}; }}", self.value(value, region.scalar.value_type()))
    }
}

fn wait_until(condition: &str) -> String {
    format!("wait_until([&] {{ return {condition}; }});")
}
