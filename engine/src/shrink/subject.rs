//! The runtime under test: how the first file fails there, and whether a candidate does the same.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::dependencies::{self, Reach};
use super::failure::{Failure, stuck_thread};
use super::lab::{Behaviour, Lab, Patience, Planned};
use crate::outcome::{CaseResult, Exit, Verdict};
use crate::tree::Scenario;
use crate::trials::Halt;

/// The chance of passing over a candidate that fails as often as the first file did.
const MISS: f64 = 0.05;
/// How long a candidate must stand still at the place of a hang, until that proves too short.
const FIRST_STANDSTILL: Duration = Duration::from_millis(200);

const MOST_RIGOUR: u32 = 9;

pub struct Subject<'a> {
    pub lab: Lab<'a>,
    pub wanted: Failure,
    pub patience: Patience,
    /// How many runs measure a rate.
    runs: u32,
    /// How many runs a candidate gets.
    tries: u32,
    /// How many times over a candidate must show the failure.
    rigour: u32,
    /// Of the first file.
    pub rate: Rate,
    /// The longest that it makes sense to wait for a hang.
    longest_wait: Duration,
    /// The first file, if no run of it has waited for the timeout yet.
    unproven: Option<Planned<'a>>,
    verdicts: HashMap<Behaviour, bool>,
}

pub enum Stop {
    Halt(Halt),
    /// The first file was taken to hang where it was only slow.
    FalseStart,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub matching: u32,
    pub total: u32,
}

impl<'a> Subject<'a> {
    /// Also gives the first run that failed. A rare failure is given ten times the runs.
    ///
    /// In haste, a long standstill counts as a hang, until [`Self::confirm`] waits for the timeout beside the result's run.
    pub fn measure(
        lab: Lab<'a>,
        scenario: &Scenario,
        first: &Planned,
        runs: u32,
        is_in_haste: bool,
    ) -> Result<(Self, CaseResult), Halt> {
        let most = runs.saturating_mul(10) as usize;
        let run = |count: usize, patience: &Patience| -> Result<Vec<CaseResult>, Halt> {
            lab.run(&vec![(first, patience); count])?.into_iter().map(judged).collect()
        };
        let timeout = first.case.timeout.filter(|_| is_in_haste && lab.jobs.get() > 1);
        let any_standstill = timeout.map(|timeout| (timeout / 10).max(Duration::from_secs(1)));
        let mut results = Vec::new();
        let (mut wanted, sample) = loop {
            let mut failures = results.iter().filter_map(|it| Some((Failure::of(it, &first.written)?, it)));
            if let Some((failure, result)) = failures.next() {
                break (failure, CaseResult::clone(result));
            }
            if results.len() >= most {
                let message = format!("the case passed {most} runs, so there is nothing to shrink");
                return Err(Halt(Exit::Failure, message));
            }
            results.extend(run(
                lab.jobs.get().min(runs as usize).min(most - results.len()),
                &Patience { any_standstill, ..Patience::ENDLESS },
            )?);
        };

        wanted.find_its_loop(scenario);
        let stuck = stuck_thread(&sample);
        let was_cut_short = stuck.is_some_and(|it| {
            !it.at_fault && any_standstill.is_some_and(|limit| it.seconds >= limit.as_secs_f64())
        });
        let spared =
            timeout.filter(|_| was_cut_short).map_or(0.0, |it| (it.as_secs_f64() - sample.seconds).max(0.0));
        let unproven = was_cut_short.then(|| lab.plan(&first.written).ok()).flatten();
        let endured =
            stuck.map_or(sample.seconds / f64::from(Patience::LOOP_FACTOR), |it| it.seconds + spared);
        let longest_wait = Duration::from_secs_f64(endured / 2.0);
        let lasting = FIRST_STANDSTILL.min(longest_wait);
        let early = Patience { hang: wanted.spot.clone().map(|spot| (spot, lasting)), ..Patience::ENDLESS };
        results.extend(run((runs as usize).saturating_sub(results.len()), &early)?);
        let mut matching = results.iter().filter(|it| wanted.absorb(it, &first.written, lasting)).count();
        // Only a second failure shows which of its values vary.
        while matching < 2 && wanted.has_details() && results.len() < most {
            let result = run(1, &early)?.remove(0);
            matching += usize::from(wanted.absorb(&result, &first.written, lasting));
            results.push(result);
        }

        if dependencies::find(scenario, first, &wanted, Reach::Names).measures_usage {
            wanted.forget_values();
        }

        let rate = Rate { matching: matching.max(1) as u32, total: results.len() as u32 };
        let chance = f64::from(rate.matching) / f64::from(rate.total);
        let tries = (MISS.ln() / (1.0 - chance).ln()).ceil().max(1.0) as u32;
        let patience = Patience { hang: early.hang, ..Patience::learnt_from(&results) };
        let verdicts = HashMap::from([(first.behaviour, true)]);
        Ok((
            Self { lab, wanted, patience, runs, tries, rigour: 1, rate, longest_wait, unproven, verdicts },
            sample,
        ))
    }

    pub fn is_known_to_pass(&self, candidate: &Planned) -> bool {
        self.verdicts.get(&candidate.behaviour) == Some(&false)
    }

    /// Says of each whether it has the failure.
    pub fn try_out(&mut self, candidates: &[&Planned]) -> Result<Vec<bool>, Halt> {
        let mut failing = candidates.to_vec();
        failing.retain(|candidate| !self.verdicts.contains_key(&candidate.behaviour));
        for _ in 0..self.rigour {
            failing = self.those_that_fail(failing)?;
        }
        self.verdicts.extend(failing.iter().map(|candidate| (candidate.behaviour, true)));
        Ok(candidates.iter().map(|it| *self.verdicts.entry(it.behaviour).or_default()).collect())
    }

    fn those_that_fail<'c, 'p>(&self, mut open: Vec<&'c Planned<'p>>) -> Result<Vec<&'c Planned<'p>>, Halt> {
        let (mut failing, mut tries_left) = (Vec::new(), self.tries as usize);
        while tries_left > 0 && !open.is_empty() {
            let copies = (self.lab.jobs.get() / open.len()).clamp(1, tries_left);
            let runs = Vec::from_iter(open.iter().flat_map(|&it| vec![(it, &self.patience); copies]));
            let results = self.lab.run(&runs)?;
            let mut own_results = results.chunks(copies);
            failing.extend(open.extract_if(.., |candidate| {
                own_results.next().into_iter().flatten().any(|result| self.has_failure(candidate, result))
            }));
            tries_left -= copies;
        }
        Ok(failing)
    }

    /// Measures a candidate again, as `run` would run it. Gives its rate and one of its failures, if it has any.
    pub fn confirm(&mut self, candidate: &Planned) -> Result<Option<(Rate, CaseResult)>, Stop> {
        let total = self.runs.max(self.tries);
        // Sharing the cores could be what makes a timed step fail. Of a hang's runs, only `tries` wait for the timeout.
        let jobs = if self.wanted.is_a_hang() { self.lab.jobs } else { NonZeroUsize::MIN };
        let early = Patience { usual_time: None, ..self.patience.clone() };
        let runs =
            (0..total).map(|run| (candidate, if run < self.tries { &Patience::ENDLESS } else { &early }));
        let unproven = self.unproven.take();
        let proofs = Vec::from_iter(
            unproven.iter().flat_map(|first| vec![(first, &Patience::ENDLESS); self.tries as usize]),
        );
        let jobs = jobs.saturating_add(unproven.is_some().into());
        let mut results =
            Lab { jobs, ..self.lab }.run(&Vec::from_iter(proofs.iter().copied().chain(runs)))?;
        let of_first = Vec::from_iter(results.drain(..proofs.len()));
        if unproven.is_some_and(|first| !of_first.iter().any(|result| self.has_failure(&first, result))) {
            return Err(Stop::FalseStart);
        }
        let matching = results.iter().filter(|result| self.has_failure(candidate, result)).count() as u32;
        let whole_runs = if early.hang.is_some() { self.tries } else { total };
        let proof = results.into_iter().take(whole_runs as usize).find(|it| self.has_failure(candidate, it));
        Ok(proof.map(|proof| (Rate { matching, total }, proof)))
    }

    /// Whether the first file failed in every run, and a file with this rate does not.
    pub fn has_weakened(&self, rate: Rate) -> bool {
        self.rate.matching == self.rate.total && rate.matching < rate.total
    }

    pub fn may_demand_more(&self) -> bool {
        match &self.patience.hang {
            Some((_, lasting)) if *lasting < self.longest_wait => true,
            _ => self.rigour < MOST_RIGOUR,
        }
    }

    /// For when a candidate was accepted by luck, or a slow call was taken for the hang.
    pub fn demand_more(&mut self) {
        match &mut self.patience.hang {
            Some((_, lasting)) if *lasting < self.longest_wait => {
                *lasting = self.longest_wait.min(*lasting * 4);
                self.patience.usual_time = self.patience.usual_time.max(Some(*lasting * 2));
            }
            _ => self.rigour *= 3,
        }
        self.verdicts.retain(|_, has_failed| !*has_failed);
    }

    pub fn rigour(&self) -> u32 {
        self.rigour
    }

    fn has_failure(&self, candidate: &Planned, result: &CaseResult) -> bool {
        let lasting = self.patience.hang.as_ref().map_or(Duration::ZERO, |(_, lasting)| *lasting);
        self.wanted.recurs_in(result, &candidate.written, lasting)
    }
}

fn judged(result: CaseResult) -> Result<CaseResult, Halt> {
    let cause = super::failure::cause(&result);
    match result.verdict {
        Verdict::Skip => Err(Halt(Exit::Failure, format!("the case is skipped here: {cause}"))),
        Verdict::Error => Err(Halt::error(&result.message)),
        _ => Ok(result),
    }
}
