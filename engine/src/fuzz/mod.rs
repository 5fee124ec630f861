//! `fuzz`: writes programs, compares a runtime with a control on them, and shrinks what differs.
//!
//! It goes in rounds. The [`author`] writes a round's programs, [`batches`] runs them, and [`judge`]
//! compares their answers with the control's. What differs becomes [`leads`], which steer the next round and which [`triage`] turns into findings.

mod author;
mod authors;
mod batches;
mod draft;
mod folder;
mod guide;
mod harmless;
mod judge;
mod layout;
mod leads;
pub mod page;
mod repertoire;
pub mod report;
mod seen;
pub mod summary;
mod triage;
mod trial;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::interrupt;
use crate::outcome::Exit;
use crate::trials::Halt;
use author::Brief;
pub use authors::main as author_main;
use batches::Batches;
use folder::LONG;
pub use folder::{Folder, State};
use guide::Guide;
pub use harmless::Harmless;
use layout::Style;
use report::{Finding, Sample};
use seen::Seen;
pub use triage::Triage;
use triage::{Inquiry, Outcome};
use trial::Trial;

/// The first rounds are short, so that a bug which most programs meet is soon avoided.
const ROUNDS: std::ops::RangeInclusive<u64> = 32..=1024;
/// Shrinking may take this many times as long as fuzzing has, while there is time for both.
const SHRINKING_SHARE: f64 = 2.0;
const MOST_SAMPLES: usize = 1000;
const MOST_WARNINGS: usize = 20;

/// What the command line asks for.
pub struct Order {
    pub time: Option<Duration>,
    pub programs: Option<u64>,
    pub families: Vec<String>,
    pub programs_per_process: Option<usize>,
    pub harmless: Harmless,
    pub folder: Folder,
    /// Where every program is written too.
    pub keep: Option<Folder>,
}

pub enum News<'a> {
    Totals(Sample),
    Shrinking(&'a str),
    Found(&'a Finding),
}

pub struct Fuzzer<'a> {
    order: &'a Order,
    triage: Triage<'a>,
    state: &'a mut State,
    subject: Batches<'a>,
    /// That of `--against LIBRARY`.
    control: Option<Batches<'a>>,
    brief: Brief,
    /// The totals of earlier runs in the folder.
    earlier: Sample,
    totals: Sample,
    started: Instant,
    tell: &'a dyn Fn(News),
}

impl<'a> Fuzzer<'a> {
    pub fn new(
        order: &'a Order,
        triage: Triage<'a>,
        state: &'a mut State,
        tell: &'a dyn Fn(News),
    ) -> Result<Self, Halt> {
        let (started, tested) = (Instant::now(), triage.lab.trials.machine);
        let mut functions = authors::functions(tested)?;
        if let Some(library) = triage.others.library {
            let on_the_control = authors::functions(library.trials.machine)?;
            functions.retain(|function| on_the_control.contains(function));
        }
        let is_callable = |family: &&String| functions.iter().any(|it| it.description().family == *family);
        if let Some(family) = order.families.iter().find(|family| !is_callable(family)) {
            return Err(Halt(
                Exit::Usage,
                format!("--only {family}: programs can call no function of that family here"),
            ));
        }
        state.campaign.callable_functions = functions.len();
        let batches = |lab, keep| Batches::new(lab, tested.runtime.backend, order.programs_per_process, keep);
        Ok(Self {
            subject: batches(triage.lab, order.keep.as_ref()),
            control: triage.others.library.map(|lab| batches(lab, None)),
            brief: Brief {
                seed: state.campaign.seed,
                release: tested.release(),
                cpu: triage.others.cpu.trials.machine.runtime.clone(),
                functions,
                families: order.families.clone(),
                guide: Guide::default(),
            },
            earlier: state.campaign.totals(),
            totals: state.campaign.totals(),
            order,
            triage,
            state,
            started,
            tell,
        })
    }

    /// The folder is up to date whenever this is between two pieces of work. A signal or the deadline drops the one under way.
    pub fn run(&mut self) -> Result<(), Halt> {
        match self.work() {
            Err(Halt(Exit::Interrupted, _)) if interrupt::received().is_none() => self.save(),
            ended => ended,
        }
    }

    fn work(&mut self) -> Result<(), Halt> {
        loop {
            self.save()?;
            if interrupt::received().is_some() {
                return Err(Halt::interrupted());
            }
            let deadline = self.triage.lab.trials.deadline;
            let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let programs_left =
                self.order.programs.map(|most| most - (self.totals.programs - self.earlier.programs));
            if time_left == Some(Duration::ZERO) {
                return Ok(());
            }
            let fuzzing = self.totals.fuzzing_seconds;
            let is_late = self.order.time.zip(time_left).is_some_and(|(time, left)| left < time / 5);
            let is_last_chance = is_late || programs_left == Some(0);
            let may_shrink = is_last_chance || self.totals.seconds - fuzzing < SHRINKING_SHARE * fuzzing;
            match self.state.leads.next(&self.state.guide, is_last_chance).filter(|_| may_shrink) {
                Some((key, witness)) => self.look_into(&key, &witness)?,
                None if programs_left == Some(0) => return Ok(()),
                None => self.round(programs_left)?,
            }
        }
    }

    fn round(&mut self, most: Option<u64>) -> Result<(), Halt> {
        let (started, done) = (Instant::now(), self.totals.programs);
        let size = (done / 2).clamp(*ROUNDS.start(), *ROUNDS.end()).min(most.unwrap_or(u64::MAX));
        let (step, first) = self
            .state
            .campaign
            .shard
            .map_or((1, 0), |shard| (shard.count.into(), u64::from(shard.index) - 1));
        let numbers = Vec::from_iter((done..done + size).map(|position| first + position * step));
        self.brief.guide = self.state.guide.clone();
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let drafts = authors::programs(&self.brief, &numbers, self.triage.others.cpu.jobs.min(cores))?;
        let drafts = Vec::from_iter(&drafts);

        let on_the_subject = self.subject.run(&drafts)?;
        let on_the_control = match &mut self.control {
            Some(library) => library.run(&drafts)?,
            None => drafts
                .iter()
                .zip(&on_the_subject)
                .map(|(draft, subject)| Seen::by_the_author(draft, subject))
                .collect(),
        };

        for ((draft, control), subject) in drafts.into_iter().zip(&on_the_control).zip(&on_the_subject) {
            self.take_in(&Trial { draft, control, subject })?;
        }
        self.state.guide.avoided = self.state.leads.marks_to_avoid(&self.state.guide);
        self.totals.programs += size;
        self.totals.fuzzing_seconds += started.elapsed().as_secs_f64();
        Ok(())
    }

    fn take_in(&mut self, trial: &Trial) -> Result<(), Halt> {
        let (release, State { campaign, guide, leads, .. }) = (self.brief.release, &mut *self.state);
        if let Some(folder) = &self.order.keep {
            let name = format!("program-{}.yaml", trial.draft.number);
            folder.write(&name, &trial.scenario(release, None, Style::Alone))?;
        }
        campaign.warnings.extend(trial.trouble().filter(|_| campaign.warnings.len() < MOST_WARNINGS));
        let judgement = judge::judge(trial.draft, trial.control, trial.subject);
        trial.count(&judgement, release, guide, campaign);
        trial.note(&judgement, release, &self.order.harmless, self.totals.seconds, leads);
        Ok(())
    }

    fn look_into(&mut self, key: &str, witness: &leads::Witness) -> Result<(), Halt> {
        let State { campaign, findings, guide, leads, .. } = &mut *self.state;
        (self.tell)(News::Shrinking(witness.name.as_deref().unwrap_or(leads::word(leads.class(key)))));
        let (outcome, mark) = self.triage.examine(&Inquiry {
            key,
            witness,
            leads,
            guide,
            findings,
            folder: &self.order.folder,
        })?;
        leads.settle(key, witness, &outcome, mark, guide);
        match outcome {
            Outcome::Unconfirmed => {}
            Outcome::Long(finding) => {
                let name = finding.name.clone();
                if campaign.long.get(&name).is_none_or(|&steps| finding.steps < steps) {
                    self.order.folder.write(&format!("{LONG}/{name}.yaml"), &finding.scenario)?;
                    campaign.long.insert(name, finding.steps);
                }
            }
            Outcome::Old(position, function) => findings[position].functions.extend(function),
            Outcome::New(finding) => {
                self.order.folder.add(&finding)?;
                (self.tell)(News::Found(&finding));
                findings.push(*finding);
            }
        }
        Ok(())
    }

    fn save(&mut self) -> Result<(), Halt> {
        let State { campaign, findings, guide, .. } = &mut *self.state;
        self.totals = Sample {
            seconds: self.earlier.seconds + self.started.elapsed().as_secs_f64(),
            processes: self.earlier.processes + self.subject.processes,
            functions: campaign.functions.len(),
            statuses: campaign.statuses.len(),
            pairs: guide.pairs().count(),
            findings: findings.len(),
            ..self.totals
        };
        if campaign.samples.len() >= MOST_SAMPLES {
            campaign.samples = campaign.samples.iter().step_by(2).copied().collect();
        }
        campaign.samples.push(self.totals);
        (self.tell)(News::Totals(self.totals));
        self.order.folder.save(self.state)
    }
}
