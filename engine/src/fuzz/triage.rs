//! Turns a witness into a finding: confirms it in a fresh process, shrinks it, and tells it from those before.

use std::collections::BTreeSet;
use std::time::Duration;

use super::folder::Folder;
use super::guide::{self, Guide, Mark};
use super::leads::{self, Leads, Witness};
use super::repertoire::kind_of;
use super::report::{self, Class, Finding};
use crate::api::Function;
use crate::effects::{self, Effect, OnGraph};
use crate::outcome::{CaseResult, Exit, Phase, Verdict};
use crate::plan;
use crate::plan::known_list::KnownList;
use crate::program::Case;
use crate::report::harmless;
use crate::shrink::{Lab, Others, Shrinker, Shrunk, cause, place_of_crash};
use crate::supervisor::{ENGINE_FRAMES, Policy, Stacks};
use crate::trials::Halt;

/// How many runs a failure gets to show again.
const RUNS: u32 = 2;
const MOST_STEPS: usize = 15;
const LONGEST_SHRINKING: Duration = Duration::from_secs(40);

pub struct Triage<'a> {
    pub lab: Lab<'a>,
    pub others: Others<'a>,
    pub known: &'a [KnownList],
    /// The titles of the runtime under test and of the control.
    pub titles: [String; 2],
}

pub enum Outcome {
    Unconfirmed,
    /// The position of the earlier finding that has its cause, and the function that it has shown in now.
    Old(usize, Option<String>),
    New(Box<Finding>),
    /// It is confirmed, and too long to be a finding. Another witness may do better.
    Long(Box<Finding>),
}

/// A witness, with what is known so far.
pub struct Inquiry<'a> {
    pub key: &'a str,
    pub witness: &'a Witness,
    pub leads: &'a Leads,
    pub guide: &'a Guide,
    pub findings: &'a [Finding],
    pub folder: &'a Folder,
}

/// The call that is likeliest to have caused a symptom.
#[derive(Default)]
struct Blame {
    function: Option<String>,
    mark: Mark,
}

impl Inquiry<'_> {
    fn class(&self) -> Class {
        self.leads.class(self.key)
    }

    /// Among the calls of one of the witness's scenarios, or of what is left of that.
    fn blame(&self, text: &str) -> Blame {
        let called = calls(text);
        let mut suspects =
            Vec::from_iter(self.witness.suspects.iter().filter(|it| called.contains(&*it.function)));
        // Whatever is wrong with a graph shows only once that is launched.
        prefer(&mut suspects, |it| !launches_a_graph(&it.function));
        if self.witness.name.is_none() {
            // A failure that needs a call which is known to go wrong has no cause of its own.
            prefer(&mut suspects, |it| self.position_of(&self.signature_after(Some(&it.function))).is_some());
        }
        match self.leads.blame(self.key, &suspects, self.guide) {
            Some((suspect, mark)) => Blame { function: Some(suspect.function.clone()), mark },
            None => Blame::default(),
        }
    }

    fn signature_after(&self, function: Option<&str>) -> String {
        let blamed = function.into_iter().flat_map(Function::called).map(guide::subject).next();
        format!("{} after {}", self.key, blamed.unwrap_or_default())
    }

    fn position_of(&self, signature: &str) -> Option<usize> {
        self.findings.iter().position(|it| it.signature == signature)
    }

    /// It is new unless an earlier finding has the same signature.
    fn outcome(&self, mut finding: Finding) -> Outcome {
        match self.position_of(&finding.signature) {
            Some(position) => Outcome::Old(position, finding.functions.pop_first()),
            None if finding.steps > MOST_STEPS => Outcome::Long(Box::new(finding)),
            None => Outcome::New(Box::new(finding)),
        }
    }

    fn unused_name(&self, wanted: &str) -> String {
        report::unused_name(wanted, |name| {
            self.folder.has(name) || self.findings.iter().any(|it| it.name == name)
        })
    }

    /// Corrects a finding's signature and name by the calls that its failure has turned out to need.
    fn identify(&self, finding: &mut Finding, shrunk: &str, blamed: Option<&str>) {
        let Self { key, witness, .. } = self;
        // Only a step that differs has this, besides the one that fails.
        let needs_a_difference = shrunk.contains("expect: any")
            && witness.after.as_ref().is_some_and(|function| calls(shrunk).contains(function.as_str()));
        finding.signature = match &finding.place {
            _ if needs_a_difference => key.to_string(),
            Some(place) => place.clone(),
            None if witness.name.is_none() => self.signature_after(blamed),
            None => format!("{key}: {}", Vec::from_iter(kinds(shrunk)).join(" ")),
        };
        if needs_a_difference || witness.name.is_none() {
            let after = blamed.map(|function| format!("-after-{function}")).unwrap_or_default();
            finding.name = self.unused_name(&format!("{}{after}", leads::word(self.class())));
        }
    }
}

impl Triage<'_> {
    /// Also gives the mark that stands for the cause.
    pub fn examine(&self, inquiry: &Inquiry) -> Result<(Outcome, Option<Mark>), Halt> {
        let Some((text, result)) = self.confirm(inquiry.witness, inquiry.class())? else {
            return Ok((Outcome::Unconfirmed, None));
        };
        let Blame { function, mark } = inquiry.blame(text);
        let mut finding = self.describe(inquiry, text, &result, function);
        let has_its_place = |other: &Finding| finding.place.is_some() && other.place == finding.place;
        if let Some(old) = inquiry.findings.iter().position(has_its_place) {
            return Ok((Outcome::Old(old, finding.functions.pop_first()), Some(mark)));
        }
        if finding.known_reason.is_some() {
            return Ok((inquiry.outcome(finding), Some(mark)));
        }

        let Some(shrunk) = self.shrink(text, &result)? else { return Ok((Outcome::Unconfirmed, None)) };
        let Blame { function, mark } = inquiry.blame(&shrunk.text);
        inquiry.identify(&mut finding, &shrunk.text, function.as_deref());
        if !finding.class.is_grave() || inquiry.witness.name.is_none() {
            finding.functions = BTreeSet::from_iter(function);
        }
        finding.known_reason = self.known_reason(&finding.name, &result);
        if finding.known_reason.is_none() {
            self.write_up(&mut finding, shrunk)?;
        }
        Ok(match inquiry.outcome(finding) {
            long @ Outcome::Long(_) => (long, None),
            outcome => (outcome, Some(mark)),
        })
    }

    /// What is known of a failure before it is shrunk.
    fn describe(
        &self,
        inquiry: &Inquiry,
        text: &str,
        result: &CaseResult,
        blamed: Option<String>,
    ) -> Finding {
        let class = inquiry.class();
        let place = place_of_crash(result).filter(|place| class == Class::Crash && place != ENGINE_FRAMES);
        let thread = result.threads.first().filter(|it| it.at_fault || class == Class::Hang);
        let function = if class.is_grave() { thread.and_then(|it| it.call.clone()) } else { blamed };
        let name = inquiry.unused_name(inquiry.witness.name.as_deref().unwrap_or(leads::word(class)));
        Finding {
            known_reason: self.known_reason(&name, result),
            name,
            class,
            runtime: self.titles[0].clone(),
            message: cause(result).to_owned(),
            signature: place.clone().unwrap_or_else(|| inquiry.key.to_owned()),
            place,
            functions: BTreeSet::from_iter(function),
            seconds: inquiry.witness.seconds,
            steps: 0,
            scenario: text.to_owned(),
            program: String::new(),
        }
    }

    /// Nothing if the failure does not come back, or if the control has it too.
    fn shrink(&self, text: &str, result: &CaseResult) -> Result<Option<Shrunk>, Halt> {
        // The C library aborts on damaged memory, and what that depends on is slow to find. So is what changes from run to run.
        let is_damage = result.signal.as_deref() == Some("SIGABRT")
            || result.phase == Some(Phase::Exit) && result.verdict == Verdict::Crash;
        let is_steady = result.verdict == Verdict::Hang || cause(&self.run(text)?) == cause(result);
        let time = Some(if is_damage || !is_steady { LONGEST_SHRINKING / 5 } else { LONGEST_SHRINKING });
        let shrinker = Shrinker { lab: self.lab, others: self.others, runs: RUNS, time, progress: &|_| {} };
        match shrinker.shrink(&self.plan("witness", text)?, &[], None) {
            Ok(Shrunk { rate: None, .. }) => Err(Halt::interrupted()),
            Ok(Shrunk { control: None, .. }) | Err(Halt(Exit::Failure, _)) => Ok(None),
            shrunk => shrunk.map(Some),
        }
    }

    fn plan(&self, name: &str, text: &str) -> Result<Case, Halt> {
        plan::case_of_text(format!("{name}.yaml").as_ref(), text, self.lab.context()).map_err(|problems| {
            Halt::error(format_args!(
                "the runner wrote a program that is not valid:\n{}",
                problems[0].render(false)
            ))
        })
    }

    /// The first of its scenarios that goes wrong in that way in a process of its own, with that run.
    fn confirm<'w>(&self, witness: &'w Witness, class: Class) -> Result<Option<(&'w str, CaseResult)>, Halt> {
        let wanted = match class {
            Class::Crash => Verdict::Crash,
            Class::Hang => Verdict::Hang,
            _ => Verdict::Fail,
        };
        let [declared, plain] = &witness.texts;
        for text in [declared].into_iter().chain(std::iter::repeat_n(plain, RUNS as usize)) {
            let result = self.run(text)?;
            if result.verdict == wanted && (text == plain || self.passes_on_the_control(text)?) {
                return Ok(Some((text, result)));
            }
        }
        Ok(None)
    }

    fn run(&self, text: &str) -> Result<CaseResult, Halt> {
        let (case, policy) =
            (self.plan("witness", text)?, Policy { stacks: Stacks::Crashes, ..Policy::default() });
        let plan = |_| self.plan("witness", text).map_err(|Halt(_, fault)| fault);
        match self.lab.trials.run_all(&[case.heading], &plan, None, policy)?.remove(0) {
            // It never began, so it says nothing of the witness.
            CaseResult { verdict: Verdict::Error, phase: None, message, .. } => Err(Halt::error(message)),
            result => Ok(result),
        }
    }

    fn passes_on_the_control(&self, text: &str) -> Result<bool, Halt> {
        let control = self.others.library.unwrap_or(self.others.cpu);
        let plan = || {
            plan::case_of_text(control.path, text, control.context())
                .map_err(|_| "it is not valid there".to_owned())
        };
        let Ok(case) = plan() else { return Ok(false) };
        Ok(control.trials.run(&case.heading, &plan)?.verdict == Verdict::Pass)
    }

    fn known_reason(&self, name: &str, result: &CaseResult) -> Option<String> {
        let mut entries = self.known.iter().flat_map(|list| list.of_case(name, self.lab.trials.machine));
        entries.find(|entry| entry.covers(result)).map(|entry| entry.reason)
    }

    fn write_up(&self, finding: &mut Finding, shrunk: Shrunk) -> Result<(), Halt> {
        let [runtime, control] = &self.titles;
        let rate = shrunk.rate.unwrap_or_default();
        let header = [
            format!("Found by `fuzz`. It {rate} on {runtime}: {}", shrunk.failure),
            format!("It passes on {control}."),
        ];
        let warnings = shrunk.warnings.iter().map(|warning| format!("Warning: {warning}."));
        let header: String =
            header.into_iter().chain(warnings).map(|line| format!("# {}\n", harmless(&line))).collect();
        (finding.message, finding.steps, finding.scenario) =
            (shrunk.message, shrunk.steps[1], header + &shrunk.text);
        let case = self.plan(&finding.name, &finding.scenario)?;
        let export = crate::export::export(&case, &format!("{}.cpp", finding.name));
        finding.program = export
            .map_err(|fault| Halt::error(format_args!("cannot export {}: {}", finding.name, fault.message)))?
            .program;
        Ok(())
    }
}

/// Keeps only the preferred ones, if there are any.
fn prefer<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}

fn launches_a_graph(name: &str) -> bool {
    Function::called(name).any(|it| matches!(effects::kind_of(it), Effect::OnGraph(OnGraph::Launch { .. })))
}

/// The functions that a scenario calls by name.
fn calls(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| Function::called(word).next().is_some())
        .collect()
}

/// The kinds of effect in a scenario, apart from those that only make what the others need.
fn kinds(text: &str) -> BTreeSet<&'static str> {
    let functions = calls(text).into_iter().flat_map(Function::called);
    let is_telling = |&function: &Function| effects::kind_of(function).made().is_none();
    functions.filter(is_telling).filter_map(kind_of).collect()
}
