//! Ops that stop threads.

use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::{Intervention, Targets, ThreadSource};
use crate::scope::{Binding, Shared};
use crate::span::Checked;

const TARGETS: &[Field] = &[Field::required(
    "threads",
    Kind::Handle("thread"),
    "A thread group, or a name that `new_threads` gave to some threads. For one of the threads, add its \
     index: `workers(0)`.",
)];

pub static FAMILY: Family = Family {
    title: "Thread faults",
    ops: &[
        Op {
            name: "suspend",
            doc: "Suspends threads at whatever point they have reached, and waits until they have stopped.",
            example: "suspend: helpers",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Suspend),
            ..Op::PLAIN
        },
        Op {
            name: "resume",
            doc: "Resumes suspended threads.",
            example: "resume: helpers",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Resume),
            ..Op::PLAIN
        },
        Op {
            name: "kill",
            doc: "Kills threads at whatever point they have reached, with no clean-up, and waits until they \
                  are gone.",
            example: "kill: helpers(0)",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Kill),
            ..Op::PLAIN
        },
    ],
};

fn intervene(lowering: &mut Lowering, fields: &Fields, intervention: Intervention) -> Checked<()> {
    let fits = |known: &Binding| matches!(known, Binding::Threads(_) | Binding::Shared(Shared::Group, _));
    let targets = match lowering.names().reference(&fields["threads"], "thread group or set", &fits)? {
        Binding::Threads(targets) => targets,
        Binding::Shared(_, group) => Targets { source: ThreadSource::Group(group), index: None },
        _ => unreachable!("it fits"),
    };
    lowering.thread_faults.intervene(&mut lowering.emitter, intervention, targets);
    Ok(())
}
