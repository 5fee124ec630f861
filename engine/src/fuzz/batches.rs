//! Runs many programs in one process, and the rest of them in another once one has ended it.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;

use super::draft::Draft;
use super::folder::Folder;
use super::layout;
use super::seen::{Ending, Seen};
use crate::api::Backend;
use crate::outcome::{CaseResult, Phase, ThreadState, Verdict};
use crate::plan::{self, Problem};
use crate::program::Case;
use crate::shrink::{Lab, cause};
use crate::supervisor::Policy;
use crate::tree::Written;
use crate::trials::Halt;

/// The folder, inside that of `--keep-programs`, for the processes that went wrong.
const PROCESSES: &str = "processes";
/// Their steps stay well within what one run may observe.
const MOST_PROGRAMS: usize = 512;
const BATCHES_PER_JOB: usize = 4;
/// No step of a program takes this long.
const STANDSTILL: Duration = Duration::from_secs(2);
/// A runtime may take longer to start and to end.
const STANDSTILL_OUTSIDE: Duration = Duration::from_secs(10);

pub struct Batches<'a> {
    lab: Lab<'a>,
    tested: Backend,
    most_per_process: usize,
    /// Where the programs of a process that goes wrong are written.
    keep: Option<&'a Folder>,
    /// How many programs a process has lately got through. Planning many more would be wasted.
    usual_life: usize,
    /// Whether a process that goes wrong after its last program is worth running again in halves.
    looks_into_exits: bool,
    pub processes: u64,
}

struct Batch {
    /// Their positions in the round.
    programs: Vec<usize>,
    written: Written,
    case: Mutex<Option<Case>>,
}

/// The programs that have yet to run.
struct Waiting {
    /// They may share a process with any other.
    loose: BTreeSet<usize>,
    /// Each is half of a process that went wrong after its last program.
    halves: Vec<Vec<usize>>,
}

impl Waiting {
    fn len(&self) -> usize {
        self.loose.len() + self.halves.iter().map(Vec::len).sum::<usize>()
    }

    fn take(&mut self, size: usize) -> Option<Vec<usize>> {
        let loose = || Vec::from_iter(std::iter::from_fn(|| self.loose.pop_first()).take(size));
        Some(self.halves.pop().unwrap_or_else(loose)).filter(|programs| !programs.is_empty())
    }
}

impl<'a> Batches<'a> {
    pub fn new(
        lab: Lab<'a>,
        tested: Backend,
        most_per_process: Option<usize>,
        keep: Option<&'a Folder>,
    ) -> Self {
        let most_per_process = most_per_process.unwrap_or(MOST_PROGRAMS).min(MOST_PROGRAMS);
        Self { lab, tested, most_per_process, keep, usual_life: 8, looks_into_exits: true, processes: 0 }
    }

    pub fn run(&mut self, drafts: &[&Draft]) -> Result<Vec<Seen>, Halt> {
        let mut seen = Vec::from_iter(drafts.iter().map(|_| Seen::default()));
        let mut waiting = Waiting { loose: (0..drafts.len()).collect(), halves: Vec::new() };
        let mut ready = Vec::new();
        while waiting.len() > 0 || !ready.is_empty() {
            // A process often waits, so the next turn is planned meanwhile.
            let (next, mut planned) = (self.take_turn(&mut waiting), Vec::new());
            let results = rayon::in_place_scope(|scope| {
                scope.spawn(|_| planned = next.into_par_iter().map(|it| self.plan(drafts, it)).collect());
                self.execute(&ready)
            })?;
            let before = waiting.len() + ready.iter().map(|batch| batch.programs.len()).sum::<usize>();
            let lost = results.iter().filter(|result| result.verdict != Verdict::Pass).count();
            for (batch, result) in ready.iter().zip(results) {
                self.take_in(batch, result, drafts, &mut seen, &mut waiting)?;
            }
            self.usual_life = match lost {
                _ if ready.is_empty() => self.usual_life,
                0 => self.most_per_process.min(self.usual_life * 2),
                _ => self.usual_life.midpoint((before - waiting.len()) / lost).max(1),
            };
            self.processes += ready.drain(..).len() as u64;
            for (mut batch, refusal) in planned {
                match refusal {
                    None => ready.push(batch),
                    Some((Some(position), fault)) => {
                        seen[batch.programs.remove(position)].ending = Some(Ending::Unfit(fault));
                        waiting.loose.extend(batch.programs);
                    }
                    Some((None, fault)) => {
                        return Err(Halt::error(format_args!("programs cannot run here: {fault}")));
                    }
                }
            }
        }
        Ok(seen)
    }

    /// Several for each job, so that a job is seldom idle while another waits for a hang.
    fn take_turn(&self, waiting: &mut Waiting) -> Vec<Vec<usize>> {
        let jobs = self.lab.jobs.get();
        // Planning a program again costs far less than starting a process.
        let size = (self.usual_life * 2).min(self.most_per_process).min(waiting.len().div_ceil(jobs));
        std::iter::from_fn(|| waiting.take(size)).take(BATCHES_PER_JOB * jobs).collect()
    }

    fn write(&self, drafts: &[&Draft], programs: &[usize]) -> Written {
        layout::many(&Vec::from_iter(programs.iter().map(|&program| drafts[program])), self.tested)
    }

    /// A refusal has the position of the program to blame, if there is one.
    fn plan(&self, drafts: &[&Draft], programs: Vec<usize>) -> (Batch, Option<(Option<usize>, String)>) {
        let written = self.write(drafts, &programs);
        let (case, refusal) = match plan::case_of_text(self.lab.path, &written.text, self.lab.context()) {
            Ok(case) => (Some(case.observed_if(true)), None),
            Err(problems) => match problems.into_iter().next() {
                Some(Problem::InFile(sources, fault)) => {
                    let line = sources.location(fault.span).line;
                    let step = written.text.lines().nth(line - 1).unwrap_or_default().trim();
                    (
                        None,
                        Some((
                            layout::place(&written, line).map(|it| it.0),
                            format!("{} in `{step}`", fault.message),
                        )),
                    )
                }
                Some(Problem::General(fault)) => (None, Some((None, fault))),
                None => unreachable!("a refusal has a fault"),
            },
        };
        (Batch { programs, written, case: Mutex::new(case) }, refusal)
    }

    fn execute(&self, batches: &[Batch]) -> Result<Vec<CaseResult>, Halt> {
        let case = |position: usize| batches[position].case.lock().expect("no holder panics");
        let headings =
            Vec::from_iter((0..batches.len()).filter_map(|it| Some(case(it).as_ref()?.heading.clone())));
        let factor = self.lab.settings.timeout_multiplier.unwrap_or(1.0);
        let is_hung = |position: usize, _, threads: &[ThreadState]| {
            let is_inside = |thread: &ThreadState| {
                thread
                    .location
                    .as_ref()
                    .is_some_and(|at| layout::place(&batches[position].written, at.line).is_some())
            };
            let limit = if threads.first().is_some_and(is_inside) { STANDSTILL } else { STANDSTILL_OUTSIDE };
            !threads.is_empty() && threads.iter().all(|thread| thread.seconds > limit.as_secs_f64() * factor)
        };
        let policy = Policy { is_hung: Some(&is_hung), ..Policy::default() };
        let plan = |position| case(position).take().ok_or_else(|| "a batch runs once".to_owned());
        self.lab.trials.run_all(&headings, &plan, Some(self.lab.jobs), policy)
    }

    /// The programs that must run again go back to those that wait.
    fn take_in(
        &mut self,
        Batch { programs, written, .. }: &Batch,
        mut result: CaseResult,
        drafts: &[&Draft],
        seen: &mut [Seen],
        waiting: &mut Waiting,
    ) -> Result<(), Halt> {
        for &program in programs {
            seen[program] = Seen { answers: vec![None; drafts[program].lines.len()], ending: None };
        }
        let mut latest = None;
        for observation in result.observations.take().into_iter().flat_map(|it| it.steps) {
            if let Some((position, line)) = layout::place(written, observation.location.line.line) {
                latest = latest.max(Some(position));
                seen[programs[position]].add(line, observation);
            }
        }
        let place = result.location.as_ref().and_then(|at| layout::place(written, at.line));
        let place = place.filter(|_| result.phase != Some(Phase::Exit));
        let verdict = result.verdict;
        let (last, ending) = match (verdict, place, latest) {
            (Verdict::Pass, ..) => return Ok(()),
            (Verdict::Skip | Verdict::Error, Some((position, _)), _) => {
                (position, Some(Ending::Unfit(cause(&result).to_owned())))
            }
            (Verdict::Skip | Verdict::Error, None, _) | (Verdict::Fail, None, None) => {
                return Err(Halt::error(format_args!("programs cannot run here: {}", cause(&result))));
            }
            (_, Some((position, line)), _) => (position, Some(Ending::Bad(Box::new(result), Some(line)))),
            (_, None, Some(_)) if programs.len() > 1 && self.looks_into_exits => {
                waiting.halves.extend(programs.chunks(programs.len().div_ceil(2)).map(<[_]>::to_vec));
                return Ok(());
            }
            (_, None, Some(latest)) if programs.len() > 1 => (latest, None),
            (_, None, _) => {
                self.looks_into_exits = false;
                (0, Some(Ending::Bad(Box::new(result), None)))
            }
        };
        if let Some(folder) = self.keep {
            let name =
                format!("{PROCESSES}/{}-in-program-{}.yaml", verdict.name(), drafts[programs[last]].number);
            folder.write(&name, &self.write(drafts, &programs[..=last]).text)?;
        }
        seen[programs[last]].ending = ending;
        waiting.loose.extend(&programs[last + 1..]);
        Ok(())
    }
}
