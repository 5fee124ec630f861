//! The steps that stop threads, and the names of the threads that they may stop.

use crate::expr::Type;
use crate::lowering::emitter::{Emit, Emitter};
use crate::program::{
    Action, FaultPlan, Holds, Intervention, NewThreads, Steps, Targets, ThreadFault, ThreadSet, ThreadSource,
};
use crate::scope::Binding;
use crate::span::Checked;
use crate::spec::Node;

#[derive(Default)]
pub struct ThreadFaults(FaultPlan);

impl ThreadFaults {
    pub fn intervene(&mut self, emitter: &mut Emitter, intervention: Intervention, targets: Targets) {
        let can_run = !emitter.is_dead();
        self.0.tracks_threads |= can_run;
        let planned = (can_run && intervention != Intervention::Resume).then(|| {
            self.0.sites.push(emitter.new_site());
            self.0.sites.len() as u32 - 1
        });
        emitter.emit(Action::ThreadFault(Box::new(ThreadFault { intervention, targets, planned })));
    }

    /// Emits the steps, and gives the name to the threads that appear while they run.
    pub fn name_new_threads(&mut self, emitter: &mut Emitter, node: &Node, steps: Steps) -> Checked<()> {
        let written = node.scalar("a name")?;
        let name = emitter.scope().text(written.text);
        let binding = emitter.scope().define(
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
        self.0.tracks_threads |= !emitter.is_dead();
        emitter.emit(Action::NewThreads(Box::new(NewThreads { into, steps })));
        Ok(())
    }

    pub fn finish(self) -> FaultPlan {
        self.0
    }
}
