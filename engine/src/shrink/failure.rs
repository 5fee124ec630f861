//! What two runs must share to have failed in the same way.

use std::collections::HashSet;
use std::time::Duration;

use super::outline::{ancestors, op_name, outline};
use crate::outcome::{CaseResult, Phase, StrayKind, ThreadState, Verdict};
use crate::supervisor::STUCK_SECONDS;
use crate::tree::{Owner, Scenario, Written};

/// A crash in one of these is the doing of whoever called it.
const SYSTEM_LIBRARIES: [&str; 7] =
    ["libc.so", "libc-2", "libpthread", "libstdc++", "libgcc_s", "ld-linux", "[vdso"];

#[derive(Clone)]
pub struct Failure {
    kind: Kind,
    /// The step or the key that the result points at.
    pub step: Option<Owner>,
    /// Nothing unless it is a hang in which a thread stood still, or never left a loop.
    pub spot: Option<Spot>,
    /// What was expected and what came. A part is forgotten once two runs of one file differ in it.
    gist: Vec<Option<u64>>,
    pub has_zero: bool,
    /// The frame of a crash, which is forgotten in the same way.
    pub place: Option<String>,
}

/// What every run with this failure has in common.
#[derive(Clone, PartialEq)]
struct Kind {
    verdict: Verdict,
    phase: Option<Phase>,
    status: Option<String>,
    signal: Option<String>,
    stray: Option<StrayKind>,
    /// Nothing if the step is only where some thread happened to be.
    culprit: Option<Owner>,
    /// The call that crashed. A declaration makes several.
    call: Option<String>,
}

/// Where a thread hangs.
#[derive(Clone, PartialEq)]
pub enum Spot {
    Stuck {
        step: Option<Owner>,
        call: Option<String>,
    },
    /// It still moves, among the steps of an outermost loop.
    Looping(HashSet<Owner>),
}

impl Spot {
    fn stuck(thread: &ThreadState, written: &Written) -> Self {
        Self::Stuck { step: step_of(thread, written).cloned(), call: thread.call.clone() }
    }

    /// Whether a thread is here. One that is stuck must have been for that long, or for its `stall`.
    pub fn holds_one_of(&self, threads: &[ThreadState], written: &Written, lasting: Duration) -> bool {
        threads.iter().any(|thread| match self {
            Self::Stuck { .. } => {
                (thread.at_fault || thread.seconds >= lasting.as_secs_f64())
                    && Self::stuck(thread, written) == *self
            }
            Self::Looping(steps) => {
                !is_stuck(thread) && step_of(thread, written).is_some_and(|it| steps.contains(it))
            }
        })
    }
}

fn step_of<'w>(thread: &ThreadState, written: &'w Written) -> Option<&'w Owner> {
    written.owner(thread.location.as_ref()?.line)
}

impl Failure {
    pub fn of(result: &CaseResult, written: &Written) -> Option<Self> {
        if !Verdict::OF_A_BAD_RUN.contains(&result.verdict) {
            return None;
        }
        let step = result.location.as_ref().and_then(|at| written.owner(at.line)).cloned();
        let crashed = result.threads.first().filter(|it| it.at_fault && result.verdict == Verdict::Crash);
        let is_to_blame = match result.verdict {
            Verdict::Hang => false,
            Verdict::Crash => crashed.is_some() || result.stray.is_some(),
            _ => true,
        };
        let kind = Kind {
            verdict: result.verdict,
            phase: result.phase,
            status: result.status.clone(),
            signal: result.signal.clone(),
            stray: result.stray.as_ref().map(|stray| stray.kind),
            culprit: step.clone().filter(|_| is_to_blame),
            call: crashed.and_then(|thread| thread.call.clone()),
        };
        Some(Self {
            kind,
            step: step.filter(|step| is_to_blame || matches!(step, Owner::Step(_))),
            spot: stuck_thread(result).map(|thread| Spot::stuck(thread, written)),
            gist: result.gist.parts.iter().copied().map(Some).collect(),
            has_zero: result.gist.has_zero,
            place: place_of_crash(result),
        })
    }

    pub fn is_a_wrong_status(&self) -> bool {
        self.kind.status.is_some()
    }

    pub fn is_a_hang(&self) -> bool {
        self.kind.verdict == Verdict::Hang
    }

    /// The step that a candidate cannot do without.
    pub fn vital_step(&self) -> Option<&Owner> {
        match &self.spot {
            Some(Spot::Stuck { step, .. }) => step.as_ref(),
            _ => self.kind.culprit.as_ref(),
        }
    }

    /// For a hang whose thread still moved, which is the same one only in the same loop.
    pub fn find_its_loop(&mut self, scenario: &Scenario) {
        let entries = outline(scenario);
        let with_holders = |position| [position].into_iter().chain(ancestors(&entries, position));
        let latest = entries.iter().position(|entry| self.step == Some(Owner::Step(entry.step.origin)));
        let outermost = latest
            .and_then(|it| with_holders(it).filter(|&it| op_name(entries[it].step) == Some("repeat")).last());
        if let (true, None, Some(outermost)) = (self.is_a_hang(), &self.spot, outermost) {
            let inside =
                (outermost..entries.len()).take_while(|&it| with_holders(it).any(|it| it == outermost));
            self.spot = Some(Spot::Looping(inside.map(|it| Owner::Step(entries[it].step.origin)).collect()));
            self.step = Some(Owner::Step(entries[outermost].step.origin));
        }
    }

    /// For an assertion on amounts such as free memory, which any other allocation shifts. Its condition comes first.
    pub fn forget_values(&mut self) {
        self.gist.truncate(1);
    }

    /// Whether it has a value or a place, which may differ in the next run.
    pub fn has_details(&self) -> bool {
        !self.gist.is_empty() || self.place.is_some()
    }

    /// Takes in another run of the same file, and says whether that had this failure.
    pub fn absorb(&mut self, result: &CaseResult, written: &Written, lasting: Duration) -> bool {
        let Some(other) = self.of_same_kind(result, written, lasting) else { return false };
        for (position, part) in self.gist.iter_mut().enumerate() {
            part.take_if(|part| other.gist.get(position) != Some(&Some(*part)));
        }
        self.place.take_if(|place| other.place.as_ref() != Some(place));
        true
    }

    /// A hang counts once its thread has stood still for `lasting`.
    pub fn recurs_in(&self, result: &CaseResult, written: &Written, lasting: Duration) -> bool {
        self.of_same_kind(result, written, lasting).is_some_and(|other| {
            let mut parts = self.gist.iter().enumerate();
            parts.all(|(position, part)| part.is_none() || other.gist.get(position) == Some(part))
                && (self.place.is_none() || self.place == other.place)
        })
    }

    fn of_same_kind(&self, result: &CaseResult, written: &Written, lasting: Duration) -> Option<Self> {
        let other = Self::of(result, written).filter(|other| other.kind == self.kind)?;
        let is_same_hang = match &self.spot {
            Some(Spot::Stuck { step: None, .. }) | None => self.spot == other.spot,
            // Which of several threads comes first may vary.
            Some(spot) => spot.holds_one_of(&result.threads, written, lasting),
        };
        is_same_hang.then_some(other)
    }

    /// In a few words, given one result that has it.
    pub fn described(&self, result: &CaseResult) -> String {
        let Kind { verdict, phase, signal, .. } = &self.kind;
        if *verdict == Verdict::Fail {
            return cause(result).to_owned();
        }
        let cause = signal.iter().map(|signal| format!(" with {signal}"));
        let phase = (*phase == Some(Phase::Exit)).then(|| " in the exit phase".to_owned());
        let place = self.place.iter().map(|place| format!(" at {place}"));
        [verdict.name().to_owned()].into_iter().chain(cause).chain(phase).chain(place).collect()
    }
}

/// The thread that a hang is blamed on, unless it was still moving, as in a loop that never ends.
pub fn stuck_thread(result: &CaseResult) -> Option<&ThreadState> {
    let first = result.threads.first().filter(|_| result.verdict == Verdict::Hang);
    first.filter(|thread| is_stuck(thread))
}

/// A loop that polls spends most of its time in its `sleep`.
fn is_stuck(thread: &ThreadState) -> bool {
    let is_polling = thread.pass > Some(0) && thread.op.as_deref() == Some("sleep");
    thread.at_fault || thread.seconds >= STUCK_SECONDS && !is_polling
}

/// The first line of a result's message, without its file and line, which are a candidate's.
pub fn cause(result: &CaseResult) -> &str {
    let message = result.message.lines().next().unwrap_or_default();
    let located = message.strip_prefix(&result.heading.file).and_then(|rest| rest.split_once(": "));
    located.map_or(message, |(_, cause)| cause)
}

/// The innermost frame that is the runtime's own. A bare address is none, since it differs in every process.
pub fn place_of_crash(result: &CaseResult) -> Option<String> {
    let is_a_place = |frame: &&String| {
        !frame.starts_with("0x") && !SYSTEM_LIBRARIES.iter().any(|library| frame.contains(library))
    };
    result.stacks.iter().flat_map(|stack| &stack.frames).find(is_a_place).cloned()
}
