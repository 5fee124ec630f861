//! Records steps for `--trace`. Without it, no step comes this way.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use crate::api::Library;
use crate::os;
use crate::program::{Action, Argument, Callee};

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

/// Notes when `run` begins and ends. `label` is spare room for a text.
#[inline(never)]
pub fn trace(
    thread: &Thread,
    site: u32,
    action: &Action,
    label: &RefCell<String>,
    run: impl FnOnce() -> Outcome,
) -> Outcome {
    // A callback that found no slot on the board has no timeline either.
    if !std::ptr::eq(thread.slot(), &thread.area().threads[thread.slot_number() as usize]) {
        return run();
    }
    let record = thread.area().trace(thread.slot_number()).next();
    if let Action::Call(call) = action
        && let (Callee::Described(function), [Argument::Text(text)]) = (&call.callee, &call.arguments[..])
        && function.description().library == Library::Marker
    {
        let mut label = label.borrow_mut();
        thread.render(text, &mut label)?;
        record.set_label(&label);
    }
    record.site.store(site, Relaxed);
    record.end.store(0, Relaxed);
    record.start.store(os::now(), Relaxed);
    let outcome = run();
    // A forked child comes back here too, and the record is its parent's.
    let _ = record.end.compare_exchange(0, os::now(), Relaxed, Relaxed);
    outcome
}
