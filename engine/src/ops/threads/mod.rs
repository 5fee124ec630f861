//! Ops that order and count a process's threads.

mod inside;

use crate::expr::{Expr, Input, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Thread};
use crate::ops::processes;
use crate::program::Action;
use crate::scope::{Binding, Shared};
use crate::span::Checked;

const GROUP: Field = Field::required("group", Kind::Handle("thread group"), "The group.");

pub static FAMILY: Family = Family {
    title: "Threads",
    ops: &[
        Op {
            name: "start",
            doc: "Starts a thread group that has `start: manual`, or restarts one that has been joined. The \
                  step waits until the threads have created their declared resources.",
            example: "start: helpers",
            fields: &[GROUP],
            lower: |lowering, fields| {
                let group = lowering.names().shared(&fields["group"], Shared::Group)?;
                lowering.starts.note_step(&lowering.emitter, group);
                lowering.emit(Action::Start(vec![group]));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "join",
            doc: "Waits until all the threads of a group have ended, or all the child processes that have \
                  one name.",
            example: "join: helpers",
            fields: &[
                Field::optional(
                    "group",
                    Kind::Handle("thread group"),
                    "The thread group. In the short form `join: NAME`, the name may also be that of a child \
                     process.",
                ),
                Field::optional("process", Kind::Handle("process"), "The name of the child process."),
                Field::optional(
                    "exit",
                    Kind::Fields(processes::EXIT),
                    "How the child should end. The default is `{code: 0}`.",
                ),
            ],
            lower: join,
            ..Op::PLAIN
        },
        Op {
            name: "barrier",
            doc: "Waits until all the threads that a barrier expects have arrived. It fails at once if so \
                  many of them have ended that the barrier can never open.",
            example: "barrier: ready",
            fields: &[Field::required("barrier", Kind::Handle("barrier"), "The barrier.")],
            lower: barrier,
            ..Op::PLAIN
        },
        Op {
            name: "raise",
            doc: "Sets a latch, which is a flag that all threads share. The latch stays true from then on.",
            example: "raise: stop",
            fields: &[Field::required("latch", Kind::Handle("latch"), "The latch.")],
            lower: |lowering, fields| {
                let latch = lowering.names().shared(&fields["latch"], Shared::Latch)?;
                lowering.emit(Action::Raise(latch));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "wait",
            doc: "Waits until a condition is true. For a latch, the thread sleeps until the latch is raised. \
                  For any other condition, it polls.",
            example: "wait: stop",
            fields: &[Field::required(
                "until",
                Kind::Condition,
                "A latch, or a condition such as `jobs >= 100`.",
            )],
            lower: |lowering, fields| {
                let action = match lowering.read().value(&fields["until"], Type::Boolean)? {
                    Expr::Input(Input::Latch(latch)) => Action::WaitForLatch(latch),
                    condition => Action::WaitUntil(condition),
                };
                lowering.emit(action);
                Ok(())
            },
            ..Op::PLAIN
        },
        inside::OP,
        Op {
            name: "increment",
            doc: "Adds to a counter.",
            example: "increment: jobs",
            fields: &[
                Field::required("counter", Kind::Handle("counter"), "The counter."),
                Field::optional("by", Kind::Integer, "The amount, which may be negative. The default is 1."),
            ],
            lower: |lowering, fields| {
                let counter = lowering.names().shared(&fields["counter"], Shared::Counter)?;
                let by = fields.map("by", |node| lowering.read().signed(node))?.unwrap_or(Expr::Constant(1));
                lowering.scope().doubts.note_incremented(counter);
                lowering.emit(Action::Increment { counter, by });
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "sleep",
            doc: "Sleeps. A signal does not cut it short.",
            example: "sleep: 50ms",
            fields: &[Field::required("for", Kind::Duration, "How long.")],
            lower: |lowering, fields| {
                let duration = lowering.read().value(&fields["for"], Type::Duration)?;
                lowering.emit(Action::Sleep(duration));
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn join(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let (key, node) = fields.one_of(&["group", "process"])?;
    let fits = |known: &Binding| matches!(known, Binding::Shared(Shared::Group | Shared::Process, _));
    if key == "process"
        || matches!(
            lowering.names().reference(node, "thread group or process", &fits)?,
            Binding::Shared(Shared::Process, _)
        )
    {
        let child = lowering.names().shared(node, Shared::Process)?;
        return processes::join_child(lowering, child, fields);
    }
    if let Some(exit) = fields.get("exit") {
        return exit.fault("only a process has an exit to expect").into();
    }
    let group = lowering.names().shared(node, Shared::Group)?;
    lowering.emit(Action::Join { group, required: true });
    Ok(())
}

fn barrier(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let barrier = lowering.names().shared(&fields["barrier"], Shared::Barrier)?;
    if lowering.thread() == Thread::Spawned && !lowering.spanning_barriers.contains(barrier) {
        let fault = fields["barrier"].fault("a spawned process has one thread, and so no barrier of its own");
        return fault.help("declare it with `across: processes`").into();
    }
    if lowering.is_in_callback() {
        return fields
            .fault("a callback cannot be a barrier's party")
            .help("use a latch or a counter")
            .into();
    }
    if !lowering.is_dead() {
        lowering.barriers.add(barrier);
    }
    lowering.emit(Action::Barrier(barrier));
    Ok(())
}
