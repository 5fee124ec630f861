//! Records steps for `--trace`. Without it, no step comes this way.

use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use super::translate::Instruction;
use crate::api::Library;
use crate::os;
use crate::program::{Action, Argument};

/// Whether a step belongs on a timeline: it takes time, and is not just other steps.
pub fn is_worth_tracing(action: &Action) -> bool {
    !matches!(
        action,
        Action::Set(..)
            | Action::If { .. }
            | Action::Repeat(_)
            | Action::Timed { .. }
            | Action::NewThreads(_)
            | Action::AtExit(_)
            | Action::Increment { .. }
            | Action::Assert(_)
            | Action::JudgeGrowth(_)
            | Action::Ready
            | Action::Leave(_)
            | Action::BeginMetrics
            | Action::EndMetrics
    )
}

impl Thread<'_> {
    #[inline(never)]
    pub fn trace(&self, step: &Instruction) -> Outcome {
        // A callback that found no slot on the board has no timeline either.
        if !std::ptr::eq(self.slot, &self.process.area.threads[self.slot_number as usize]) {
            return self.run(step.inner);
        }
        let record = self.process.area.trace(self.slot_number).next();
        if let Action::Call(call) = step.action
            && let (Library::Marker, [Argument::Text(text)]) =
                (call.function.row().library, &call.arguments[..])
        {
            let mut label = self.line.borrow_mut();
            self.render(text, &mut label)?;
            record.set_label(&label);
        }
        record.site.store(step.site, Relaxed);
        record.end.store(0, Relaxed);
        record.start.store(os::now(), Relaxed);
        let outcome = self.run(step.inner);
        // A forked child comes back here too, and the record is its parent's.
        let _ = record.end.compare_exchange(0, os::now(), Relaxed, Relaxed);
        outcome
    }
}
