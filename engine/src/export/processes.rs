//! The statements that start, signal, end and inspect processes.

use super::declarations::element_type;
use super::literals::string_literal;
use super::names::Owner;
use super::symbols::Thing;
use super::threads::members;
use super::writer::Writer;
use crate::expr::{Expr, Place, Slot, Template, Type};
use crate::os::Signal;
use crate::program::{Growth, IpcPlace, Leakable, ProcessAction, ProcessFact, Recipient, Threads};

pub fn write(writer: &mut Writer, action: &ProcessAction) {
    let code = match action {
        ProcessAction::Fork(child) => return fork(writer, *child),
        ProcessAction::Spawn { child, arguments, env } => spawn(writer, *child, arguments, env),
        ProcessAction::Join(child) => format!("join_child({});", writer.symbols.thing(Thing::Child(*child))),
        ProcessAction::Signal { signal, process, threads } => {
            send(writer, *signal, *process, threads.as_ref())
        }
        ProcessAction::Timer { signal, period, threads } => {
            let mut arguments = vec![writer.expressions().value(period, Type::Duration), signal.to_string()];
            arguments.extend(threads.as_ref().map(|threads| thread_ids(writer, threads, None)));
            format!("signal_every({});", arguments.join(", "))
        }
        ProcessAction::Publish { from, to } => {
            format!("{}.publish({});", ipc_place(writer, to), handle_and_size(writer, *from))
        }
        ProcessAction::Receive { from, to } => {
            format!("{}.receive({});", ipc_place(writer, from), handle_and_size(writer, *to))
        }
        ProcessAction::Exit { runs_handlers: true, .. } if writer.is_in_exit_handler() => {
            "fail(\"an exit handler can exit only at once\");".to_owned()
        }
        ProcessAction::Exit { code, runs_handlers } => {
            format!(
                "finish({}, ::{});",
                writer.expressions().integer(code),
                if *runs_handlers { "exit" } else { "_exit" }
            )
        }
    };
    writer.line(&code);
}

/// The first statement of a child.
pub fn name_this_process(writer: &mut Writer, child: u32) {
    if writer.symbols.is_process_name_read() {
        let name = writer.symbols.text(writer.program().children[child as usize].name);
        writer.bare_line(&format!("process = {name};"));
    }
}

fn fork(writer: &mut Writer, child: u32) {
    let head = format!("if (fork_child({}))", writer.symbols.thing(Thing::Child(child)));
    writer.block(&head, |writer| {
        name_this_process(writer, child);
        for counter in 0..writer.program().counters.len() as u32 {
            let name = writer.symbols.thing(Thing::Counter(counter));
            writer.bare_line(&format!("{name}.value = 0;"));
        }
        writer.bare_line("begin_child();");
    });
}

fn spawn(writer: &mut Writer, child: u32, values: &[Expr], env: &[(String, Template)]) -> String {
    let spawned = &writer.program().children[child as usize];
    let variables = spawned.body.as_ref().map_or(&[][..], |body| &body.variables);
    let values = values.iter().zip(&spawned.parameters).map(|(value, slot)| {
        let variable =
            variables.iter().find(|variable| variable.first == *slot).expect("a parameter has a variable");
        let c_type = element_type(variable.holds, writer.backend());
        format!("to_argument<{c_type}>({})", writer.expressions().as_held(value, variable.holds).code)
    });
    let values: Vec<_> = values.collect();
    let env = env
        .iter()
        .map(|(name, value)| format!("{{{}, {}}}", string_literal(name), writer.expressions().c_text(value)));
    let env: Vec<_> = env.collect();

    let mut arguments = vec![writer.symbols.thing(Thing::Child(child)), spawned.count.to_string()];
    if !values.is_empty() || !env.is_empty() {
        arguments.push(format!("{{{}}}", values.join(", ")));
    }
    if !env.is_empty() {
        arguments.push(format!("{{{}}}", env.join(", ")));
    }
    format!("spawn_child({});", arguments.join(", "))
}

/// The first statements of a spawned process, which take the values that were passed to it.
pub fn receive_parameters(writer: &mut Writer) {
    let Owner::Spawned(child) = writer.symbols.owner() else { return };
    name_this_process(writer, child);
    for (position, &slot) in writer.program().children[child as usize].parameters.iter().enumerate() {
        let c_type = element_type(writer.symbols.notation().variable(slot).holds, writer.backend());
        let name = writer.expressions().place(&Place::Slot(slot));
        writer.bare_line(&format!("{name} = from_argument<{c_type}>(arguments[{position}]);"));
    }
}

fn send(writer: &mut Writer, signal: Signal, recipient: Recipient, threads: Option<&Threads>) -> String {
    let (each, process) = match recipient {
        Recipient::Itself => (String::new(), "this_process()"),
        Recipient::Parent => (String::new(), "parent_process()"),
        Recipient::Child(child) => (
            format!("for (Process* recipient : {}.processes()) ", writer.symbols.thing(Thing::Child(child))),
            "*recipient",
        ),
    };
    let other_process = Some(process).filter(|_| recipient != Recipient::Itself);
    match threads.map(|threads| thread_ids(writer, threads, other_process)) {
        Some(ids) => format!("{each}signal_threads({signal}, {process}, {ids});"),
        None => format!("{each}signal_process({signal}, {process});"),
    }
}

fn thread_ids(writer: &mut Writer, threads: &Threads, other_process: Option<&str>) -> String {
    let method = other_process.map_or("ids()".to_owned(), |process| format!("ids_in({process})"));
    match threads {
        Threads::Main => {
            other_process.map_or("{::getpid()}".to_owned(), |process| format!("{{({process}).pid}}"))
        }
        Threads::Group(group) => members(writer, *group, &method, None),
        Threads::Member { group, index } => members(writer, *group, &method, Some(index)),
    }
}

fn handle_and_size(writer: &mut Writer, handle: Slot) -> String {
    [handle, IpcPlace::size_after(handle)].map(|slot| writer.symbols.array(slot)).join(", ")
}

fn ipc_place(writer: &mut Writer, place: &IpcPlace) -> String {
    let name = writer.symbols.thing(Thing::IpcPlace(place.name));
    match (&place.index, writer.program().ipc_handles[place.name as usize].length) {
        (Some(index), Some(length)) => writer.expressions().element(&name, length, index).code,
        _ => name,
    }
}

pub fn fact(writer: &mut Writer, fact: ProcessFact, into: &Place) -> String {
    let value = match fact {
        ProcessFact::ResidentMemory => "resident_bytes()",
        ProcessFact::Descriptors => "descriptor_count()",
        ProcessFact::Threads => "live_threads().size()",
    };
    format!("{} = {value};", writer.expressions().place(into))
}

pub fn judge_growth(writer: &mut Writer, growth: &Growth) -> String {
    let (samples, allowed) =
        (writer.symbols.array(growth.samples), writer.expressions().value(&growth.allowed, Type::Float));
    let sign = if growth.of == Leakable::DeviceMemory { ", /*sign=*/-1" } else { "" };
    format!(
        "check_growth(\"{}\", {samples}, /*passes=*/{}, /*allowed=*/{allowed}{sign});",
        growth.of.described(),
        growth.passes
    )
}
