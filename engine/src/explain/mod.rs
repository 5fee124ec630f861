//! `explain`: everything that a case does, a line each, beside the line of the file that it comes from.

mod calls;
mod notation;
mod process_notation;

pub use notation::Notation;

use crate::expr::{Type, format_duration};
use crate::program::{
    Action, Body, Call, Case, Contents, Expectation, Holds, ProcessFact, Region, Repeat, Step, ThreadSource,
};

pub fn explain(case: &Case) -> String {
    let program = &case.program;
    let mut text = format!("{} on {}\n", case.heading.id, program.backend);
    if let Some((span, condition)) = &case.unmet {
        return text + &format!("skipped: {}: requires {condition}\n", case.sources.location(*span));
    }
    for (name, value) in &case.env {
        text += &format!("with {name}={value}\n");
    }
    for handler in &program.signals {
        text += &format!("{}\n", process_notation::handler(program, handler));
    }
    let mut section = |title: String, main: &Body, body: &Body| {
        let stall = body
            .stall
            .map(|stall| format!(", each call within {}", format_duration(stall.as_nanos() as i64)));
        text += &format!("\n{title}{}\n", stall.unwrap_or_default());
        Listing { case, notation: Notation { program, main, body }, depth: 0, text: &mut text }
            .steps(&body.steps);
    };
    section("main thread".to_owned(), &program.main, &program.main);
    for group in &program.groups {
        let detached = if group.detached { ", detached" } else { "" };
        section(format!("{} × {}{detached}", group.name, group.count), &program.main, &group.body);
    }
    for (child, body) in program.children.iter().filter_map(|child| Some((child, child.body.as_ref()?))) {
        if child.count > 0 {
            section(format!("process {} × {}", program.texts[child.name as usize], child.count), body, body);
        }
    }
    if !case.assertions.is_empty() {
        text += "\nafter exit\n";
    }
    for (span, assertion) in &case.assertions {
        text += &format!("{:>6}  assert {}\n", case.sources.location(*span).line, assertion.written);
    }
    text
}

struct Listing<'a> {
    case: &'a Case,
    notation: Notation<'a>,
    depth: usize,
    text: &'a mut String,
}

impl Listing<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            let Some(line) = self.describe(&step.action) else { continue };
            let span = self.case.program.sites[step.site as usize].span;
            let location = self.case.sources.location(span);
            let included = if span.file == 0 { String::new() } else { format!("  # in {}", location.file) };
            *self.text += &format!("{:>6}  {}{line}{included}\n", location.line, "  ".repeat(self.depth));

            self.depth += 1;
            match &step.action {
                Action::Call(_) => self.steps(step.callback().unwrap_or_default()),
                action => self.steps(action.own_steps()),
            }
            self.depth -= 1;
            if let Action::Call(call) = &step.action {
                self.steps(&call.then);
            }
        }
    }

    /// Nothing for the engine's own bookkeeping, which neither waits nor calls.
    fn describe(&self, action: &Action) -> Option<String> {
        let (notation, program) = (self.notation, &self.case.program);
        let group = |group: &u32| program.groups[*group as usize].name.as_str();
        let condition = |condition| notation.value(condition, Type::Boolean);
        let duration = |duration| notation.value(duration, Type::Duration);
        Some(match action {
            Action::Call(call) => self.call(call),

            Action::Set(place, value) => match notation.holds(place) {
                Holds::Liveness => return None,
                Holds::Value(value_type) => {
                    format!("{} = {}", notation.place(place), notation.value(value, value_type))
                }
                Holds::Handle(_) | Holds::Pointer | Holds::Struct(_) => {
                    format!("{} = {}", notation.place(place), notation.integer(value))
                }
            },
            Action::If { condition: test, .. } => format!("if {}:", condition(test)),
            Action::Repeat(repeat) => self.repeat(repeat),
            Action::Timed { within, histogram, .. } => {
                let within = within.iter().map(|limit| format!("within {}", duration(limit)));
                let measure = histogram
                    .iter()
                    .map(|index| format!("measure {}", program.histograms[*index as usize].name));
                within.chain(measure).collect::<Vec<_>>().join(", ") + ":"
            }
            Action::AtExit(_) => "at exit:".to_owned(),
            Action::Process(action) => notation.process_action(action),
            Action::Start(groups) => {
                format!("start {}", groups.iter().map(group).collect::<Vec<_>>().join(", "))
            }
            Action::Join { group: joined, .. } => format!("join {}", group(joined)),
            Action::Barrier(barrier) => {
                let barrier = &program.barriers[*barrier as usize];
                format!(
                    "barrier {}, of {}{}{}",
                    barrier.name,
                    barrier.parties,
                    if barrier.spans_processes { ", across processes" } else { "" },
                    if barrier.spin { ", spinning" } else { "" }
                )
            }
            Action::Ready | Action::Leave(_) | Action::BeginMetrics | Action::EndMetrics => return None,
            Action::Raise(latch) => format!("raise {}", program.latches[*latch as usize]),
            Action::WaitForLatch(latch) => format!("wait for {}", program.latches[*latch as usize]),
            Action::WaitUntil(test) => format!("poll until {}", condition(test)),
            Action::WaitInside(inside) => {
                let threads = match &inside.members {
                    None => "main".to_owned(),
                    Some((members, None)) => group(members).to_owned(),
                    Some((members, Some(index))) => {
                        format!("{}({})", group(members), notation.integer(index))
                    }
                };
                let call =
                    inside.calls.as_ref().map_or("a call", |calls| &program.texts[calls.name as usize]);
                format!("poll until {threads} has been inside {call} for {}", duration(&inside.lasting))
            }
            Action::Sleep(time) => format!("sleep {}", duration(time)),
            Action::Increment { counter, by } => {
                format!("{} += {}", program.counters[*counter as usize].name, notation.integer(by))
            }
            Action::NewThreads(new) => {
                format!("{} = the threads that appear in:", program.texts[new.into.name as usize])
            }
            Action::ThreadFault(fault) => {
                let name = match &fault.targets.source {
                    ThreadSource::Group(index) => group(index),
                    ThreadSource::Set(set) => &program.texts[set.name as usize],
                };
                let index =
                    fault.targets.index.as_ref().map(|index| format!("({})", notation.integer(index)));
                format!("{} {name}{}", fault.intervention.name(), index.unwrap_or_default())
            }
            Action::Release(gate) => format!("release {}", program.gates[*gate as usize].name),
            Action::WaitAtGate { gate, .. } => format!("wait at {}", program.gates[*gate as usize].name),
            Action::Fill { region, value } => {
                format!("fill {} with {}", self.region(region), self.element(value, region))
            }
            Action::Check(check) => {
                let tolerance = check
                    .tolerance
                    .as_ref()
                    .map(|by| format!(", within {}", notation.value(by, Type::Float)));
                let equals = self.element(&check.equals, &check.region);
                format!(
                    "check {} against {equals}{}",
                    self.region(&check.region),
                    tolerance.unwrap_or_default()
                )
            }
            Action::Read { region, into } => {
                format!("{} = read {}", notation.place(into), self.region(region))
            }
            Action::Hash { region, into } => {
                format!("{} = hash {}", notation.place(into), self.region(region))
            }
            Action::HashFile { path, size, into } => {
                let part = size.as_ref().map(|size| format!("{} bytes of ", notation.integer(size)));
                format!(
                    "{} = hash {}the file {}",
                    notation.place(into),
                    part.unwrap_or_default(),
                    notation.template(path)
                )
            }
            Action::ProcessInfo { fact, into } => {
                let fact = match fact {
                    ProcessFact::ResidentMemory => "resident bytes",
                    ProcessFact::Descriptors => "open descriptors",
                    ProcessFact::Threads => "threads",
                };
                format!("{} = the process's {fact}", notation.place(into))
            }
            Action::Assert(assertion) => format!("assert {}", assertion.written),
            Action::JudgeGrowth(growth) => format!(
                "assert that {} grew by at most {} a pass",
                growth.of.described(),
                notation.value(&growth.allowed, Type::Float)
            ),
            Action::Print(text) => format!("print {}", notation.template(text)),
            Action::Skip(text) => format!("skip {}", notation.template(text)),
            Action::Fail(text) => format!("fail {}", notation.template(text)),
        })
    }

    fn call(&self, call: &Call) -> String {
        let mut line = calls::call(self.notation, call);
        if let Some(place) = &call.returned {
            line = format!("{} = {line}", self.notation.place(place));
        }
        if let Some(place) = &call.succeeded {
            line = format!("{} = {line} == success", self.notation.place(place));
        }
        if let Some(place) = &call.status {
            line += &format!(", saving its status as {}", self.notation.place(place));
        }
        if call.expect != Expectation::Success {
            line += &format!(", expecting {}", call.expect.describe(self.notation.program.backend));
        }
        line
    }

    fn repeat(&self, repeat: &Repeat) -> String {
        let notation = self.notation;
        let times = repeat.times.iter().map(|times| format!("{} times", notation.integer(times)));
        let duration =
            repeat.duration.iter().map(|time| format!("for {}", notation.value(time, Type::Duration)));
        let until =
            repeat.until.iter().map(|until| format!("until {}", notation.value(until, Type::Boolean)));
        let limits: Vec<_> = times.chain(duration).chain(until).collect();
        format!("repeat {}, counting {}:", limits.join(" or "), notation.variable(repeat.index).name)
    }

    fn region(&self, region: &Region) -> String {
        let count = region.count.as_ref().map(|count| self.notation.integer(count));
        format!("{} as {}[{}]", region.name, region.scalar.name(), count.unwrap_or_default())
    }

    fn element(&self, contents: &Contents, region: &Region) -> String {
        match contents {
            Contents::Each(value) => self.notation.value(value, region.scalar.value_type()),
            Contents::File(path) => format!("the file {}", path.display()),
        }
    }
}
