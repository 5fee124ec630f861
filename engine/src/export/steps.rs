//! Steps as C++ statements. This file has those that steer a thread, and passes the others on.

use std::time::Duration;

use super::bounds::Bounds;
use super::literals::{duration, string_literal};
use super::names::Owner;
use super::operand::Binding;
use super::symbols::Thing;
use super::writer::Writer;
use super::{calls, data, processes, threads};
use crate::expr::{Expr, Place, Type};
use crate::program::{Action, Holds, Repeat, Step};

/// No loop comes to this many passes.
const MOST_PASSES: i64 = 1 << 56;

/// All the steps of the thread whose function is being written.
pub fn body(writer: &mut Writer) {
    let (program, body) = (writer.program(), writer.symbols.body());
    let is_declaration = |step: &Step| program.sites[step.site as usize].is_declaration;
    let (declarations, rest) =
        body.steps.split_at(body.steps.iter().rposition(is_declaration).map_or(0, |last| last + 1));
    write(writer, declarations);
    limit_calls(writer, own_stall(writer), rest);
    write(writer, rest);
}

pub fn write(writer: &mut Writer, steps: &[Step]) {
    let (program, overview) = (writer.program(), writer.overview);
    for step in steps.iter().filter(|step| !overview.is_left_to_nvcc(program, step)) {
        writer.at(step.site, |writer| action(writer, &step.action));
        // The rest may name types that this runtime lacks.
        if let Action::Skip(_) = step.action {
            break;
        }
    }
}

/// Declares the data of a host function that runs the steps, and gives its name. A macro's argument would lose its lines.
fn callback(writer: &mut Writer, steps: &[Step]) -> String {
    let name = writer.symbols.local("callback");
    let function = if writer.overview.may_capture { "lasting_closure" } else { "closure" };
    let stall = writer.site().group.map_or(writer.program().main.stall, |_| own_stall(writer));
    writer.closure(&format!("void* const {name} = {function}"), false, |writer| {
        limit_calls(writer, stall, steps);
        write(writer, steps);
    });
    name
}

fn exit_handler(writer: &mut Writer, steps: &[Step]) {
    let stall = writer.program().main.stall.or(own_stall(writer));
    writer.closure("at_exit", true, |writer| {
        limit_calls(writer, stall, steps);
        write(writer, steps);
    });
}

fn own_stall(writer: &Writer) -> Option<Duration> {
    match writer.symbols.owner() {
        Owner::Group(_) => writer.symbols.body().stall,
        Owner::Main | Owner::Spawned(_) => writer.program().main.stall,
    }
}

fn limit_calls(writer: &mut Writer, stall: Option<Duration>, steps: &[Step]) {
    fn is_limited(step: &Step, writer: &Writer) -> bool {
        writer.program().sites[step.site as usize].is_under_stall()
            || step.inner().any(|inner| is_limited(inner, writer))
    }
    if let Some(stall) = stall.filter(|_| steps.iter().any(|step| is_limited(step, writer))) {
        let name = writer.symbols.local("stall");
        writer.bare_line(&format!("const Stall {name}({});", duration(stall)));
    }
}

fn action(writer: &mut Writer, action: &Action) {
    let is_timed = writer.overview.times_its_metrics;
    let code = match action {
        Action::Call(call) => {
            announce_call(writer);
            return calls::write(writer, call, calls::Inner { steps: write, callback });
        }

        Action::Set(place, value) => return assign(writer, place, value),
        Action::If { condition, steps } => {
            let head = format!("if ({})", writer.expressions().value(condition, Type::Boolean));
            return writer.block(&head, |writer| write(writer, steps));
        }
        Action::Repeat(repeat) => return self::repeat(writer, repeat),
        Action::Timed { within, histogram, steps } => {
            return timed(writer, within.as_ref(), *histogram, steps);
        }
        Action::AtExit(steps) => return exit_handler(writer, steps),
        Action::Process(action) => return processes::write(writer, action),

        Action::Start(groups) => return threads::start(writer, groups),
        Action::Ready => return threads::ready(writer),
        Action::Join { group, required } => {
            let method = if *required { "join" } else { "join_if_started" };
            format!("{}.{method}();", writer.symbols.thing(Thing::Group(*group)))
        }
        Action::Barrier(barrier) => format!("{}.arrive();", writer.symbols.thing(Thing::Barrier(*barrier))),
        Action::Leave(barrier) => format!("{}.leave();", writer.symbols.thing(Thing::Barrier(*barrier))),
        Action::Raise(latch) => format!("{} = true;", writer.symbols.thing(Thing::Latch(*latch))),
        Action::WaitForLatch(latch) => {
            wait_until(&format!("{}.load()", writer.symbols.thing(Thing::Latch(*latch))))
        }
        Action::WaitUntil(condition) => wait_until(&writer.expressions().value(condition, Type::Boolean)),
        Action::WaitInside(inside) => threads::wait_inside(writer, inside),
        Action::Sleep(time) => format!("sleep_for({});", writer.expressions().value(time, Type::Duration)),
        Action::Increment { counter, by } => {
            format!(
                "{}.add({});",
                writer.symbols.thing(Thing::Counter(*counter)),
                writer.expressions().integer(by)
            )
        }
        Action::BeginMetrics if is_timed => return writer.bare_line("measuring.begin();"),
        Action::EndMetrics if is_timed => return writer.bare_line("measuring.end();"),
        Action::BeginMetrics | Action::EndMetrics => return,

        Action::NewThreads(new) => {
            return threads::name_new(writer, &new.into, |writer| write(writer, &new.steps));
        }
        Action::ThreadFault(fault) => threads::intervene(writer, fault),

        Action::Release(gate) => format!("{}.release();", writer.symbols.thing(Thing::Gate(*gate))),
        Action::WaitAtGate { gate, ticket } => {
            let ticket = writer.expressions().number(ticket, Type::Integer).within(Binding::Sum);
            wait_until(&format!("{}.releases >= {ticket}", writer.symbols.thing(Thing::Gate(*gate))))
        }

        Action::Fill { region, value } => data::fill(&mut writer.expressions(), region, value),
        Action::Check(check) => data::check(&mut writer.expressions(), check),
        Action::Read { region, into } => {
            data::reduce(&mut writer.expressions(), "read_element", region, into)
        }
        Action::Hash { region, into } => data::reduce(&mut writer.expressions(), "hash_of", region, into),
        Action::HashFile { path, size, into } => {
            data::hash_file(&mut writer.expressions(), path, size.as_ref(), into)
        }
        Action::ProcessInfo { fact, into } => processes::fact(writer, *fact, into),

        Action::Assert(assertion) => {
            format!("ASSERT({});", writer.expressions().value(&assertion.condition, Type::Boolean))
        }
        Action::JudgeGrowth(growth) => processes::judge_growth(writer, growth),
        Action::Print(text) => format!("print_line({});", writer.expressions().text(text)),
        Action::Skip(text) => format!("skip({});", writer.expressions().text(text)),
        Action::Fail(text) => format!("fail({});", writer.expressions().text(text)),
    };
    writer.line(&code);
}

/// For a thread that waits until this one is inside a call that it names.
fn announce_call(writer: &mut Writer) {
    let (site, texts) = (writer.site(), &writer.program().texts);
    let awaited =
        writer.overview.awaited_calls.values().filter(|calls| calls.include(site.op, site.function));
    let names: Vec<_> = awaited.map(|calls| texts[calls.name as usize].as_str()).collect();
    if site.is_under_stall() && !names.is_empty() {
        writer.bare_line(&format!("next_call_is({});", string_literal(&names.join(" "))));
    }
}

/// The engine's own records of a resource are left out unless something reads them.
fn assign(writer: &mut Writer, place: &Place, value: &Expr) {
    let (program, variable) = (writer.program(), writer.symbols.notation().variable_of(place));
    if variable.holds == Holds::Liveness && *value != Expr::Constant(1) {
        // Only a detached thread can still be running when the declared resources go.
        let is_final =
            program.texts[writer.site().op as usize] == "destroy" && !writer.overview.has_detached_threads;
        writer.symbols.note(variable.first).may_be_cleared |= !is_final;
    }
    let value = writer.expressions().as_held(value, variable.holds);
    let target = writer.expressions().target(place, value.bounds);
    // The call that a resource's record follows has checked the index.
    let can_fail = value.can_fail || (target.can_fail && variable.holds != Holds::Liveness);
    if can_fail || writer.symbols.usage(variable.first).is_read {
        writer.line(&format!("{} = {};", target.code, value.code));
    }
}

fn repeat(writer: &mut Writer, repeat: &Repeat) {
    let times = repeat.times.as_ref().map(|times| writer.expressions().number(times, Type::Integer));
    let times = times.map(|times| times.not_negative("the number of passes"));
    let length = repeat.duration.as_ref().map(|length| writer.expressions().value(length, Type::Duration));
    let last = times.as_ref().map_or(MOST_PASSES, |times| MOST_PASSES.min(times.bounds.high as i64 - 1));
    let index = writer.symbols.open_loop(repeat.index, Bounds::between(0, last.max(0)));
    // An index that is read later is left at its last value, and not one past it.
    let is_local = writer.symbols.usage(repeat.index).belongs_to_its_loop();
    let counter = if is_local { &index } else { "turn" };

    let mut start = format!("int64_t {counter} = 0");
    let condition = match times {
        Some(times) if matches!(repeat.times, Some(Expr::Constant(_))) => {
            format!(" {counter} < {}", times.code)
        }
        Some(times) => {
            start += &format!(", turns = {}", times.code);
            format!(" {counter} < turns")
        }
        None => String::new(),
    };
    if let Some(length) = &length {
        start += &format!(", deadline = deadline_after({length})");
    }
    writer.block(&format!("for ({start};{condition}; ++{counter})"), |writer| {
        if !is_local {
            writer.bare_line(&format!("{index} = turn;"));
        }
        write(writer, &repeat.steps);
        // Without a call, a compiler may assume that the loop ends, and that no other thread changes a variable.
        if repeat.times.is_none()
            && !repeat.steps.iter().any(|step| matches!(step.action, Action::Call(_) | Action::Sleep(_)))
        {
            writer.bare_line("std::atomic_signal_fence(std::memory_order_seq_cst);");
        }
        if let Some(until) = &repeat.until {
            let until = writer.expressions().value(until, Type::Boolean);
            writer.bare_line(&format!("if ({until}) break;"));
        }
        if length.is_some() {
            writer.bare_line("if (now() >= deadline) break;");
        }
    });
    writer.symbols.close_loop();
}

fn timed(writer: &mut Writer, within: Option<&Expr>, histogram: Option<u32>, steps: &[Step]) {
    writer.block("", |writer| {
        let limit = within.map(|within| {
            let limit = writer.expressions().value(within, Type::Duration);
            if let Expr::Constant(_) = within {
                return limit;
            }
            writer.bare_line(&format!("const int64_t time_limit = {limit};"));
            "time_limit".to_owned()
        });
        writer.bare_line("const int64_t started = now();");
        write(writer, steps);
        writer.bare_line("const int64_t took = now() - started;");
        if let Some(histogram) = histogram.map(|histogram| writer.symbols.thing(Thing::Histogram(histogram)))
        {
            writer.bare_line(&format!("{histogram}.add(started, took);"));
        }
        if let Some(limit) = limit {
            writer.line(&format!("ASSERT(took <= {limit});"));
        }
    });
}

fn wait_until(condition: &str) -> String {
    format!("wait_until([&] {{ return {condition}; }});")
}
