//! Waits for the application, answers its recorder, and ends it when asked to.

use std::collections::HashMap;
use std::io;
use std::process::Child;
use std::time::{Duration, Instant};

use super::code;
use super::trace::Trace;
use crate::interrupt;
use crate::os::{Signal, Termination, children, signals};

const POLL: Duration = Duration::from_millis(2);
/// How long it gets to end by itself after a signal, first without being sent that signal and then with it.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Ending {
    ByItself(Termination),
    TimedOut,
    /// By the signal that the runner has received.
    Interrupted(Signal),
}

pub struct Life {
    pub ending: Ending,
    /// From its first call to its last.
    pub busy: Duration,
}

pub fn attend(child: &mut Child, trace: &Trace, timeout: Option<Duration>) -> io::Result<Life> {
    let started = Instant::now();
    let (mut clock, mut first_call, mut busy) = (0, None, Duration::ZERO);
    let (mut kernels, mut has_passed_the_signal_on) = (HashMap::new(), false);
    let ending = loop {
        if let Some(question) = trace.question()? {
            let read = || trace.store.read(&question.code).map(|code| code::parameter_sizes(&code));
            let sizes = kernels.entry(question.code.clone()).or_insert_with(|| read().unwrap_or_default());
            trace.answer(&question, sizes.get(&question.symbol).map(Vec::as_slice))?;
        }
        if std::mem::replace(&mut clock, trace.clock()?) != clock {
            busy = first_call.get_or_insert_with(Instant::now).elapsed();
        }
        let waited = interrupt::time_since_received().unwrap_or_default();
        match (children::termination_of_child(child.id()), interrupt::received()) {
            (Some(termination), None) => break Ending::ByItself(termination),
            (ended, Some(signal)) if ended.is_some() || waited > 2 * GRACE => {
                break Ending::Interrupted(signal);
            }
            // A terminal has sent it to both, and `kill` only to the runner.
            (_, Some(signal))
                if waited > GRACE && !std::mem::replace(&mut has_passed_the_signal_on, true) =>
            {
                _ = signals::send(signal, child.id(), None);
            }
            _ if timeout.is_some_and(|timeout| started.elapsed() > timeout) => break Ending::TimedOut,
            _ => std::thread::sleep(POLL),
        }
    };
    if !matches!(ending, Ending::ByItself(_)) {
        end(child, trace.application()?);
    }
    child.wait()?;
    Ok(Life { ending, busy })
}

/// The recorded process may be one that a script has started.
fn end(child: &mut Child, recorded: Option<u32>) {
    let descendant = recorded.filter(|&process| children::descends_from_this_process(process));
    if let (Some(process), Some(kill)) = (descendant, Signal::from_name("SIGKILL")) {
        _ = signals::send(kill, process, None);
    }
    _ = child.kill();
}
