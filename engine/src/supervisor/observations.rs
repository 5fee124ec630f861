//! The board's tallies to a case's observations, added up over its `runs`.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use crate::board::{Board, Digest, Observed, Role, Tallied};
use crate::limits;
use crate::outcome::{Answer, CaseResult, Digests, Observation, Observations, StepLocation, Verdict};
use crate::program::{Action, Case, Program, Site, Step};
use crate::span::Span;

pub struct Collector<'a> {
    case: &'a Case,
    /// By site, process and thread. Processes that have one name count as one.
    tallies: BTreeMap<(u32, Option<String>, u32), Tallied>,
    has_run: bool,
    cut_short: bool,
    was_full: bool,
}

/// What the plan says of an observed step.
struct Planned {
    part: String,
    /// Such as `callback of `.
    deferred: &'static str,
}

impl<'a> Collector<'a> {
    /// Nothing unless the case is observed.
    pub fn new(case: &'a Case) -> Option<Self> {
        let tallies = BTreeMap::new();
        case.program.observed.as_ref().map(|_| Self {
            case,
            tallies,
            has_run: false,
            cut_short: false,
            was_full: false,
        })
    }

    /// For a run whose processes have all ended.
    pub fn add(&mut self, board: &Board, verdict: Verdict) {
        self.has_run = true;
        self.was_full |= board.are_tallies_full();
        self.cut_short |= verdict != Verdict::Pass || self.was_full;
        // A stray write of the runtime's may have hit the board.
        let is_sound = |it: &Tallied| {
            (it.observed.site as usize) < self.case.program.sites.len()
                && it.observed.process < board.process_count()
        };
        for tallied in board.tallied().filter(is_sound) {
            let Observed { process, site, thread } = tallied.observed;
            match self.tallies.entry((site, process_name(board, &self.case.program, process), thread)) {
                Entry::Vacant(entry) => _ = entry.insert(tallied),
                Entry::Occupied(entry) => add_up(entry.into_mut(), tallied),
            }
        }
    }

    pub fn conclude(self, result: &mut CaseResult) {
        if self.was_full {
            let (steps, megabytes) = (limits::OBSERVED_STEPS, limits::OBSERVED_BYTES >> 20);
            result.notes.push(format!(
                "some steps were not observed, since a run keeps at most {steps} steps and {megabytes} MiB of answers"
            ));
        }
        let planned = planned_steps(&self.case.program);
        let steps = self.tallies.into_iter().filter_map(|((site, process, _), tallied)| {
            Some(observation(self.case, planned.get(&site)?, process, tallied))
        });
        result.observations =
            self.has_run.then(|| Observations { cut_short: self.cut_short, steps: steps.collect() });
    }
}

fn add_up(sum: &mut Tallied, more: Tallied) {
    sum.count = sum.count.saturating_add(more.count);
    sum.timing = sum.timing.or(more.timing);
    sum.digests = std::array::from_fn(|part| sum.digests[part].wrapping_add(more.digests[part]));
    for answer in more.answers {
        let has_its_status = |kept: &Answer| {
            (&kept.given.status, kept.given.defies_order) == (&answer.given.status, answer.given.defies_order)
        };
        let room = match sum.answers.iter().any(has_its_status) {
            true => Observation::FIRST_ANSWERS,
            false => Observation::MOST_ANSWERS,
        };
        if let Some(same) = sum.answers.iter_mut().find(|kept| kept.given == answer.given) {
            (same.count, same.first) =
                (same.count.saturating_add(answer.count), same.first.min(answer.first));
        } else if sum.answers.len() < room {
            sum.answers.push(answer);
        }
    }
}

/// Nothing for the first.
fn process_name(board: &Board, program: &Program, process: u32) -> Option<String> {
    let area = board.process(process);
    let parent = Some(area.origin()?.parent).filter(|&parent| parent < process)?;
    Some(match process_name(board, program, parent) {
        Some(parent) => format!("{parent}/{}", area.name(program)),
        None => area.name(program),
    })
}

fn observation(case: &Case, planned: &Planned, process: Option<String>, tallied: Tallied) -> Observation {
    let (program, Tallied { observed, timing, count, digests, answers }) = (&case.program, tallied);
    let site = &program.sites[observed.site as usize];
    let locate = |site: &Site| StepLocation {
        line: case.sources.location(site.span),
        column: case.sources.column(site.span),
    };
    let role = site.group.map_or(Role::Main, |group| Role::Member { group, index: observed.thread });
    let [statuses, statuses_apart_from_readiness, outputs] = digests.map(|sum| Digest(sum).to_string());
    Observation {
        location: locate(site),
        used_at: uses(program, site).map(locate).collect(),
        process,
        thread: format!("{}{}", planned.deferred, role.name(program)),
        op: program.texts[site.op as usize].clone(),
        part: planned.part.clone(),
        function: site.callee(program),
        count,
        digests: (answers.len() > 1).then_some(Digests { statuses, statuses_apart_from_readiness, outputs }),
        answers,
        timing,
    }
}

/// Innermost first.
fn uses<'p>(program: &'p Program, site: &Site) -> impl Iterator<Item = &'p Site> {
    let used_at = |site: &Site| site.used_at.map(|outer| &program.sites[outer as usize]);
    std::iter::successors(used_at(site), move |&site| used_at(site))
}

/// By site.
fn planned_steps(program: &Program) -> HashMap<u32, Planned> {
    fn gather<'p>(step: &'p Step, deferred: &'static str, all: &mut Vec<(&'p Step, &'static str)>) {
        all.push((step, deferred));
        let in_callback = step.callback().map_or(0, <[Step]>::len);
        for (position, inner) in step.inner().enumerate() {
            match step.action {
                _ if position < in_callback => gather(inner, "callback of ", all),
                Action::AtExit(_) => gather(inner, "exit handler of ", all),
                _ => gather(inner, deferred, all),
            }
        }
    }
    let mut planned = HashMap::new();
    for (_, body) in program.bodies() {
        let mut steps = Vec::new();
        body.steps.iter().for_each(|step| gather(step, "", &mut steps));
        let mut seen: HashMap<(Vec<Span>, String), u32> = HashMap::new();
        for (step, deferred) in steps.into_iter().filter(|(step, _)| step.action.is_observed()) {
            let site = &program.sites[step.site as usize];
            let name = match &step.action {
                Action::Call(call) if let Some(function) = call.function() => {
                    format!("{:?}", function.original())
                }
                _ => program.texts[site.op as usize].clone(),
            };
            let spans = uses(program, site).chain([site]).map(|site| site.span).collect();
            let nth = seen.entry((spans, name.clone())).and_modify(|count| *count += 1).or_insert(1);
            let part = if *nth == 1 { name } else { format!("{name} {nth}") };
            planned.insert(step.site, Planned { part, deferred });
        }
    }
    planned
}
