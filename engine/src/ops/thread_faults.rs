//! Ops that stop threads, and the step key that names the runtime's own.

use super::{Family, Field, Fields, Kind, Lowering, Op};
use crate::expr::Type;
use crate::program::{
    Action, Holds, Intervention, NewThreads, Steps, Targets, ThreadFault, ThreadSet, ThreadSource,
};
use crate::scope::{Binding, Shared};
use crate::span::Checked;
use crate::spec::Node;

const TARGETS: &[Field] = &[Field::required(
    "threads",
    Kind::Handle("thread"),
    "A `new_threads` name or a thread group, or one of their threads: `workers(0)`.",
)];

pub static FAMILY: Family = Family {
    title: "Thread faults",
    ops: &[
        Op {
            name: "suspend",
            doc: "Stops threads wherever they are, and waits until they stand still.",
            example: "suspend: helpers",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Suspend),
            ..Op::PLAIN
        },
        Op {
            name: "resume",
            doc: "Lets suspended threads go on.",
            example: "resume: helpers",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Resume),
            ..Op::PLAIN
        },
        Op {
            name: "kill",
            doc: "Ends threads wherever they are, with no clean-up, and waits until they are gone.",
            example: "kill: helpers(0)",
            fields: TARGETS,
            lower: |lowering, fields| intervene(lowering, fields, Intervention::Kill),
            ..Op::PLAIN
        },
    ],
};

fn intervene(lowering: &mut Lowering, fields: &Fields, intervention: Intervention) -> Checked<()> {
    let fits = |known: &Binding| matches!(known, Binding::Threads(_) | Binding::Shared(Shared::Group, _));
    let targets = match lowering.reference(&fields["threads"], "thread group or set", &fits)? {
        Binding::Threads(targets) => targets,
        Binding::Shared(_, group) => Targets { source: ThreadSource::Group(group), index: None },
        _ => unreachable!("it fits"),
    };
    let can_run = !lowering.scope.is_dead;
    lowering.fault_plan.tracks_threads |= can_run;
    let planned = (can_run && intervention != Intervention::Resume).then(|| {
        let site = lowering.new_site(None);
        lowering.fault_plan.sites.push(site);
        lowering.fault_plan.sites.len() as u32 - 1
    });
    lowering.emit(Action::ThreadFault(Box::new(ThreadFault { intervention, targets, planned })));
    Ok(())
}

impl Lowering<'_> {
    /// Emits the steps, and gives the name to the threads that appear while they run.
    pub(super) fn name_new_threads(&mut self, node: &Node, steps: Steps) -> Checked<()> {
        let written = node.scalar("a name")?;
        let name = self.scope.text(written.text);
        let binding = self.scope.define(
            written,
            |old| matches!(old, Binding::Threads(Targets { source: ThreadSource::Set(set), index: None }) if set.name == name),
            |frame| {
                let mut slot = |suffix| frame.allocate(written, suffix, None, Holds::Value(Type::Integer));
                let set = ThreadSet { name, key: slot("")?, count: slot("_count")? };
                Ok(Binding::Threads(Targets { source: ThreadSource::Set(set), index: None }))
            },
        )?;
        let Binding::Threads(Targets { source: ThreadSource::Set(into), .. }) = binding else {
            unreachable!("both closures deal in sets")
        };
        self.fault_plan.tracks_threads |= !self.scope.is_dead;
        self.emit(Action::NewThreads(Box::new(NewThreads { into, steps })));
        Ok(())
    }
}
