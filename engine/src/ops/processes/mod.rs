//! Ops on processes.

pub mod signals;
pub mod spawn;

use crate::expr::{Expr, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Reader, Thread, lower_steps};
use crate::ops::data;
use crate::os::{Signal, Termination};
use crate::program::{Action, ProcessAction, ProcessFact};
use crate::span::Checked;
use crate::spec::Node;

const FACTS: [ProcessFact; 3] = [ProcessFact::ResidentMemory, ProcessFact::Descriptors, ProcessFact::Threads];
const FACT_NAMES: [&str; 3] = ["rss", "fds", "threads"];
const WAYS_TO_EXIT: [&str; 2] = ["handlers", "immediate"];

pub const EXIT: &[Field] = &[
    Field::optional("code", Kind::Integer, "The exit code."),
    Field::optional("signal", Kind::Choice(Signal::NAMES), "The signal that ends the process."),
];

pub static FAMILY: Family = Family {
    title: "Processes",
    ops: &[
        Op {
            name: "fork",
            doc: "Forks the process. Both processes continue from the next step. Only the main thread can \
                  fork, and only before any thread group has started.",
            example: "fork: twin",
            fields: &[Field::required(
                "name",
                Kind::Name,
                "A name for the child process. In the child, `process` has this value.",
            )],
            lower: fork,
            ..Op::PLAIN
        },
        spawn::OP,
        signals::OP,
        Op {
            name: "exit",
            doc: "Exits the current process, from any thread. The process counts as having finished its \
                  steps.",
            example: "exit: 0",
            fields: &[
                Field::optional("code", Kind::Integer, "The exit code, from 0 to 255. The default is 0."),
                Field::optional(
                    "via",
                    Kind::Choice(&WAYS_TO_EXIT),
                    "`handlers`, the default, calls C's `exit`. `immediate` calls `_exit`, which runs no \
                     exit handlers.",
                ),
            ],
            lower: exit,
            ..Op::PLAIN
        },
        Op {
            name: "at_exit",
            doc: "Registers steps as a C exit handler. They see each name with the value that it had at this \
                  step.",
            example: "{at_exit: , steps: [sync_device]}",
            beside: &[Field::required("steps", Kind::Steps, "What the handler does.")],
            lower: |lowering, fields| {
                let steps = lowering.collect_callback(|lowering| lower_steps(lowering, &fields["steps"]));
                lowering.emit(Action::AtExit(steps));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "process_info",
            doc: "Asks the operating system about this process.",
            example: "{process_info: rss, save: before}",
            fields: &[Field::required(
                "of",
                Kind::Choice(&FACT_NAMES),
                "What to ask for: the resident memory in bytes (`rss`), the number of open file descriptors \
                 (`fds`), or the number of OS threads (`threads`).",
            )],
            beside: &[Field::required("save", Kind::Name, "The number that was asked for.")],
            lower: |lowering, fields| {
                let fact = FACTS[lowering.read().choice(&fields["of"], "figure", &FACT_NAMES)?];
                let into = data::result(lowering, fields, Type::Integer)?;
                lowering.emit(Action::ProcessInfo { fact, into });
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn fork(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    if matches!(lowering.thread(), Thread::Group(_)) || lowering.is_in_callback() {
        return fields.fault("only the main thread can fork").help("`spawn` works on any thread").into();
    }
    if lowering.starts.may_have_threads(&lowering.emitter) && !lowering.is_dead() {
        let fault = fields.fault("a thread group has started by now, and a fork would not copy its threads");
        return fault.help("move this to `setup`, before any `start`; or use `spawn`").into();
    }
    let child = lowering.children.define(lowering.emitter.read(), &fields["name"], 1)?;
    if !lowering.is_dead() {
        lowering.spanning_barriers.note_fork();
    }
    lowering.emit_for_process(ProcessAction::Fork(child));
    Ok(())
}

fn exit(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let code = fields.map("code", |node| match lowering.read().value(node, Type::Integer)? {
        Expr::Constant(_) => Ok(Expr::Constant(exit_code(lowering.read(), node)?.into())),
        code => Ok(code),
    })?;
    let way = fields.map("via", |node| lowering.read().choice(node, "way to exit", &WAYS_TO_EXIT))?;
    let (code, runs_handlers) = (code.unwrap_or(Expr::Constant(0)), way != Some(1));
    lowering.emit_for_process(ProcessAction::Exit { code, runs_handlers });
    Ok(())
}

pub fn join_child(lowering: &mut Lowering, child: u32, fields: &Fields) -> Checked<()> {
    let exit = fields.map("exit", |node| expected_exit(lowering.read(), "exit", node))?;
    let exit = exit.unwrap_or(Termination::Code(0));
    lowering.children.expect_exit(lowering.emitter.read(), child, exit, fields.span)?;
    lowering.emit_for_process(ProcessAction::Join(child));
    Ok(())
}

pub fn expected_exit(read: &mut Reader, key: &str, node: &Node) -> Checked<Termination> {
    match Fields::read(key, node.span, node, EXIT).verify()?.one_of(&["code", "signal"])? {
        ("code", code) => Ok(Termination::Code(exit_code(read, code)? as i32)),
        (_, signal) => signals::signal(read, signal).map(Termination::Signal),
    }
}

fn exit_code(read: &mut Reader, node: &Node) -> Checked<u32> {
    read.count(node, u8::MAX.into(), "for an exit code")
}
