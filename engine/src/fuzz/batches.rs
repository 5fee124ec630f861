//! Runs many programs in one process, and the rest of them in another once one has ended it.

use std::ops::Range;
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
    programs: Range<usize>,
    written: Written,
    case: Mutex<Option<Case>>,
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
        let mut waiting = Vec::from_iter(std::iter::once(0..drafts.len()));
        while !waiting.is_empty() {
            let ranges = self.take_turn(&mut waiting);
            let planned: Vec<_> = ranges.into_par_iter().map(|range| self.plan(drafts, range)).collect();
            let mut batches = Vec::new();
            for (batch, refusal) in planned {
                match refusal {
                    None => batches.push(batch),
                    Some((Some(position), fault)) => {
                        let unfit = batch.programs.start + position;
                        seen[unfit].ending = Some(Ending::Unfit(fault));
                        waiting.extend([batch.programs.start..unfit, unfit + 1..batch.programs.end]);
                    }
                    Some((None, fault)) => {
                        return Err(Halt::error(format_args!("programs cannot run here: {fault}")));
                    }
                }
            }
            let results = self.execute(&batches)?;
            let (before, mut lost) = (waiting.iter().map(Range::len).sum::<usize>(), 0);
            let given: usize = batches.iter().map(|batch| batch.programs.len()).sum();
            for (batch, result) in batches.iter().zip(results) {
                lost += usize::from(result.verdict != Verdict::Pass);
                waiting.extend(self.take_in(batch, result, drafts, &mut seen)?);
            }
            let done = given - (waiting.iter().map(Range::len).sum::<usize>() - before);
            self.usual_life = match lost {
                0 => self.most_per_process.min(self.usual_life * 2),
                _ => self.usual_life.midpoint(done / lost).max(1),
            };
            self.processes += batches.len() as u64;
            waiting.retain(|range| !range.is_empty());
        }
        Ok(seen)
    }

    /// Several for each job, so that a job is seldom idle while another waits for a hang.
    fn take_turn(&self, waiting: &mut Vec<Range<usize>>) -> Vec<Range<usize>> {
        let (jobs, left) = (self.lab.jobs.get(), waiting.iter().map(Range::len).sum::<usize>());
        // Planning a program again costs far less than starting a process.
        let size = (self.usual_life * 2).min(self.most_per_process).min(left.div_ceil(jobs)).max(1);
        let mut ranges = Vec::new();
        while ranges.len() < 8 * jobs
            && let Some(range) = waiting.pop()
        {
            let end = range.end.min(range.start + size);
            waiting.extend((end < range.end).then_some(end..range.end));
            ranges.extend((range.start < end).then_some(range.start..end));
        }
        ranges
    }

    /// A refusal has the position of the program to blame, if there is one.
    fn plan(&self, drafts: &[&Draft], programs: Range<usize>) -> (Batch, Option<(Option<usize>, String)>) {
        let written = layout::many(&drafts[programs.clone()], self.tested);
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

    /// Gives the programs that must run again.
    fn take_in(
        &mut self,
        batch: &Batch,
        mut result: CaseResult,
        drafts: &[&Draft],
        seen: &mut [Seen],
    ) -> Result<Vec<Range<usize>>, Halt> {
        let Range { start, end } = batch.programs;
        for program in start..end {
            seen[program] = Seen { answers: vec![None; drafts[program].lines.len()], ending: None };
        }
        let mut latest = None;
        for observation in result.observations.take().into_iter().flat_map(|it| it.steps) {
            if let Some((position, line)) = layout::place(&batch.written, observation.location.line.line) {
                latest = latest.max(Some(position));
                seen[start + position].add(line, observation);
            }
        }
        let place = result.location.as_ref().and_then(|at| layout::place(&batch.written, at.line));
        let place = place.filter(|_| result.phase != Some(Phase::Exit));
        if let (Some(folder), Some(last)) = (self.keep, place.map(|it| it.0).or(latest))
            && result.verdict != Verdict::Pass
        {
            let programs = &drafts[start..=start + last];
            let name =
                format!("{PROCESSES}/{}-in-program-{}.yaml", result.verdict.name(), programs[last].number);
            folder.write(&name, &layout::many(programs, self.tested).text)?;
        }
        let (position, line) = match (result.verdict, place, latest) {
            (Verdict::Pass, ..) => return Ok(Vec::new()),
            (Verdict::Skip | Verdict::Error, Some((position, _)), _) => {
                seen[start + position].ending = Some(Ending::Unfit(cause(&result).to_owned()));
                return Ok(Vec::from_iter(std::iter::once(start + position + 1..end)));
            }
            (Verdict::Skip | Verdict::Error, None, _) | (Verdict::Fail, None, None) => {
                return Err(Halt::error(format_args!("programs cannot run here: {}", cause(&result))));
            }
            (_, Some((position, line)), _) => (position, Some(line)),
            (_, None, None) => (0, None),
            (_, None, Some(_)) if end - start == 1 => (0, None),
            (_, None, Some(_)) if self.looks_into_exits => {
                let middle = start.midpoint(end);
                return Ok(vec![start..middle, middle..end]);
            }
            (_, None, Some(latest)) => return Ok(Vec::from_iter(std::iter::once(start + latest + 1..end))),
        };
        self.looks_into_exits &= line.is_some();
        seen[start + position].ending = Some(Ending::Bad(Box::new(result), line));
        Ok(Vec::from_iter(std::iter::once(start + position + 1..end)))
    }
}
