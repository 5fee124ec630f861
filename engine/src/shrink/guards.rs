//! All that keeps a candidate from becoming a wrong test, and what the user must know of any guard that is missing.

use std::sync::Arc;

use super::control::{Control, Unusable};
use super::failure::cause;
use super::hazards::{Examiner, Hazards};
use super::lab::{Lab, Objection, Patience};
use super::subject::Subject;
use crate::api::{Backend, dotted};
use crate::outcome::{CaseResult, Verdict};
use crate::span::Location;
use crate::tree::{Owner, Written};
use crate::trials::Halt;

pub struct Guards<'a> {
    /// `cpu` is one of them wherever it can be, since only it notices a kernel that leaves its buffers.
    controls: Vec<Control<'a>>,
    /// Nothing if `cpu` cannot plan the case.
    examiner: Option<Examiner<'a>>,
    pub passes_on_cpu: bool,
    /// The control that was asked for, if it is usable.
    pub control: Option<String>,
    /// Why the steps that the failing step depends on have to stay as they are, if they do.
    pub doubt: Option<String>,
}

/// The runtimes besides the one under test.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    pub cpu: Lab<'a>,
    /// That of `--against LIBRARY`.
    pub library: Option<Lab<'a>>,
}

/// Where a step stood in the user's own files.
pub type Locate<'a> = &'a dyn Fn(&Owner) -> Option<Location>;

impl<'a> Guards<'a> {
    /// Also gives the hazards that the file has already.
    pub fn of(
        first: &Arc<Written>,
        subject: &Subject,
        Others { cpu, library }: Others<'a>,
        patience: &Patience,
        locate: Locate,
    ) -> Result<(Self, Arc<Hazards>), Halt> {
        let told = |result: &CaseResult| {
            let place = Objection::to_result(result, first).0.first().and_then(locate);
            format!("{}{}", place.map(|place| format!("{place}: ")).unwrap_or_default(), cause(result))
        };
        let why_unusable = |lab: Lab, unusable: &Unusable| match unusable {
            Unusable::Refused(fault) => format!("the case is not valid on {} ({fault})", title(lab)),
            Unusable::Ended(result) => {
                let ends = if result.verdict == Verdict::Skip { "is skipped" } else { "does not pass" };
                format!("the case {ends} on {} ({})", title(lab), told(result))
            }
        };

        let is_cpu_tested = subject.lab.trials.machine.runtime.backend == Backend::Cpu;
        let on_cpu =
            if is_cpu_tested { None } else { Some(Control::new(cpu, first, patience, subject.rigour())?) };
        let on_library =
            library.map(|lab| Control::new(lab, first, patience, subject.rigour())).transpose()?;
        let asked = library.unwrap_or(cpu);
        let no_control = match on_library.as_ref().or(on_cpu.as_ref()) {
            None => Some("cpu is the runtime under test".to_owned()),
            Some(tried) => tried.as_ref().err().map(|unusable| why_unusable(asked, unusable)),
        };

        let patience = match &on_cpu {
            None => subject.patience.clone(),
            Some(Err(Unusable::Ended(result))) if result.verdict == Verdict::Hang => {
                Patience::learnt_from([&**result])
            }
            Some(_) => Patience::ENDLESS,
        };
        let mut examiner = Examiner::new(cpu, subject.wanted.clone(), patience);
        let hazards = examiner.examine(std::slice::from_ref(first))?.remove(0).ok();
        let unexamined = match &hazards {
            None => Some(format!("is not valid there ({})", cpu.fault_in(first))),
            Some(hazards) => hazards.cut_short.as_ref().map(|it| format!("stops early there ({})", told(it))),
        };

        let guards = Self {
            passes_on_cpu: matches!(on_cpu, Some(Ok(_))),
            controls: on_cpu.into_iter().chain(on_library).flatten().collect(),
            examiner: hazards.is_some().then_some(examiner),
            control: no_control.is_none().then(|| title(asked)),
            doubt: no_control
                .map(|why| format!("there is no control, because {why}"))
                .or(unexamined.map(|why| format!("races are looked for on cpu, and the case {why}"))),
        };
        Ok((guards, hazards.unwrap_or_default()))
    }

    pub fn confirm(&self, candidate: &Arc<Written>, runs: u32) -> Result<bool, Halt> {
        self.controls
            .iter()
            .try_fold(true, |has_passed, control| Ok(has_passed && control.confirms(candidate, runs)?))
    }

    /// What the user should know before trusting a file with these hazards.
    pub fn warnings(&self, hazards: &Hazards) -> Vec<String> {
        let doubt = self.doubt.iter().map(|doubt| {
            format!("{doubt}. Every step that the failing step depends on is kept, and the test itself may be at fault")
        });
        let mistake =
            hazards.mistakes.first().map(|it| format!("`races` finds a mistake in the test itself: {it}"));
        let gaps = hazards.gaps.iter().map(|gap| format!("a new race may be missed, because {gap}"));
        doubt.chain(mistake).chain(gaps).collect()
    }

    /// Gives the hazards of each candidate that has no more than `before`, and that passes on the controls.
    pub fn screen(
        &mut self,
        candidates: &[Arc<Written>],
        before: &Arc<Hazards>,
    ) -> Result<Vec<Result<Arc<Hazards>, Objection>>, Halt> {
        let mut verdicts = match &mut self.examiner {
            Some(examiner) => examiner.examine(candidates)?,
            None => vec![Ok(Arc::clone(before)); candidates.len()],
        };
        for verdict in &mut verdicts {
            if let Some(objection) = verdict.as_ref().ok().and_then(|hazards| hazards.beyond(before)) {
                *verdict = Err(objection);
            }
        }
        for control in &mut self.controls {
            let (open, written): (Vec<_>, Vec<_>) = verdicts
                .iter_mut()
                .zip(candidates.iter().cloned())
                .filter(|(verdict, _)| verdict.is_ok())
                .unzip();
            for (verdict, objection) in open.into_iter().zip(control.object_to(&written)?) {
                if let Some(objection) = objection {
                    *verdict = Err(objection);
                }
            }
        }
        Ok(verdicts)
    }
}

/// Such as `cpu`. Two builds may have one version, so a library's path follows that.
fn title(lab: Lab) -> String {
    let (machine, runtime) = (lab.trials.machine, &lab.trials.machine.runtime);
    match &runtime.library {
        None => runtime.title(),
        Some(path) => format!("{} {} ({})", runtime.title(), dotted(machine.runtime_version), path.display()),
    }
}
