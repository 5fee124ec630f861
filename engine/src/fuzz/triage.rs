//! Turns a witness into a finding: confirms it in a fresh process, shrinks it, and tells it from those before.

use std::collections::BTreeSet;
use std::time::Duration;

use super::folder::Folder;
use super::guide::{self, Guide, Mark};
use super::leads::{self, Leads, Witness};
use super::repertoire::kind_of;
use super::report::{self, Class, Finding};
use crate::api::Function;
use crate::outcome::{CaseResult, Exit, Phase, Verdict};
use crate::plan;
use crate::plan::known_list::KnownList;
use crate::program::Case;
use crate::report::harmless;
use crate::shrink::{Lab, Others, Shrinker, Shrunk, cause, place_of_crash};
use crate::supervisor::{ENGINE_FRAMES, Policy};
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

impl Inquiry<'_> {
    /// Nothing unless an earlier finding has the same signature.
    fn old(&self, finding: &mut Finding) -> Option<Outcome> {
        let position = self.findings.iter().position(|it| it.signature == finding.signature)?;
        Some(Outcome::Old(position, finding.functions.pop_first()))
    }

    fn unused_name(&self, wanted: &str) -> String {
        report::unused_name(wanted, |name| {
            self.folder.has(name) || self.findings.iter().any(|it| it.name == name)
        })
    }
}

impl Triage<'_> {
    /// Also gives the mark that stands for the cause.
    pub fn examine(&self, inquiry: &Inquiry) -> Result<(Outcome, Option<Mark>), Halt> {
        let Inquiry { key, witness, leads, guide, findings, .. } = *inquiry;
        let class = leads.class(key);
        let blame = |text: &str| {
            let suspects =
                Vec::from_iter(witness.suspects.iter().filter(|it| calls(text).contains(&*it.function)));
            let (suspect, mark) = leads.blame(key, &suspects, guide).unzip();
            (suspect.map(|it| it.function.clone()), Some(mark.unwrap_or_default()))
        };
        let Some((text, result)) = self.confirm(witness, class)? else {
            return Ok((Outcome::Unconfirmed, None));
        };
        let place = place_of_crash(&result).filter(|place| class == Class::Crash && place != ENGINE_FRAMES);
        let function = result
            .threads
            .first()
            .filter(|it| it.at_fault || class == Class::Hang)
            .and_then(|it| it.call.clone());
        let (suspect, mark) = blame(text);
        let function = if class.is_grave() { function } else { suspect };
        if let Some(old) = findings.iter().position(|it| place.is_some() && it.place == place) {
            return Ok((Outcome::Old(old, function), mark));
        }
        let mut finding = Finding {
            name: inquiry.unused_name(witness.name.as_deref().unwrap_or(leads::word(class))),
            class,
            runtime: self.titles[0].clone(),
            message: cause(&result).to_owned(),
            signature: place.clone().unwrap_or_else(|| key.to_owned()),
            place,
            functions: BTreeSet::from_iter(function),
            seconds: witness.seconds,
            known_reason: None,
            steps: 0,
            scenario: text.to_owned(),
            program: String::new(),
        };
        finding.known_reason = self.known_reason(&finding.name, &result);
        if finding.known_reason.is_some() {
            return Ok((inquiry.old(&mut finding).unwrap_or_else(|| Outcome::New(Box::new(finding))), mark));
        }

        // The C library aborts on damaged memory, and what that depends on is slow to find. So is what changes from run to run.
        let is_damage = result.signal.as_deref() == Some("SIGABRT")
            || result.phase == Some(Phase::Exit) && class == Class::Crash;
        let is_steady = class == Class::Hang || cause(&self.run(text)?) == cause(&result);
        let longest = if is_damage || !is_steady { LONGEST_SHRINKING / 5 } else { LONGEST_SHRINKING };
        let (case, time) = (self.plan("witness", text)?, Some(longest));
        let shrinker = Shrinker { lab: self.lab, others: self.others, runs: RUNS, time, progress: &|_| {} };
        let shrunk = match shrinker.shrink(&case, &[], None) {
            Ok(Shrunk { rate: None, .. }) => return Err(Halt::interrupted()),
            Ok(Shrunk { control: None, .. }) | Err(Halt(Exit::Failure, _)) => {
                return Ok((Outcome::Unconfirmed, None));
            }
            shrunk => shrunk?,
        };
        let (suspect, mark) = blame(&shrunk.text);
        // Only a step that differs has this, besides the one that fails.
        let after = witness
            .after
            .as_ref()
            .filter(|it| shrunk.text.contains("expect: any") && calls(&shrunk.text).contains(it.as_str()));
        match (after, &finding.place) {
            (Some(_), _) => key.clone_into(&mut finding.signature),
            (None, None) if witness.name.is_none() => {
                let blamed =
                    suspect.iter().flat_map(|name| Function::called(name)).map(guide::subject).next();
                finding.signature = format!("{key} after {}", blamed.unwrap_or_default());
            }
            (None, None) => {
                finding.signature = format!("{key}: {}", Vec::from_iter(kinds(&shrunk.text)).join(" "))
            }
            (None, Some(_)) => {}
        }
        if let Some(old) = inquiry.old(&mut finding) {
            return Ok((old, mark));
        }
        if after.is_some() || witness.name.is_none() {
            let after = suspect.as_ref().map(|function| format!("-after-{function}")).unwrap_or_default();
            finding.name = inquiry.unused_name(&format!("{}{after}", leads::word(class)));
            finding.known_reason = self.known_reason(&finding.name, &result);
        }
        if finding.known_reason.is_none() {
            self.write_up(&mut finding, shrunk)?;
        }
        if finding.steps > MOST_STEPS {
            return Ok((Outcome::Long(Box::new(finding)), None));
        }
        Ok((Outcome::New(Box::new(finding)), mark))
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
            (self.plan("witness", text)?, Policy { takes_crash_stacks: true, ..Policy::default() });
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

/// The functions that a scenario calls by name.
fn calls(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| Function::called(word).next().is_some())
        .collect()
}

/// The kinds of effect in a scenario, apart from those that only make what the others need.
fn kinds(text: &str) -> BTreeSet<&'static str> {
    let functions = calls(text).into_iter().flat_map(Function::called);
    let is_telling = |&function: &Function| crate::effects::kind_of(function).made().is_none();
    functions.filter(is_telling).filter_map(kind_of).collect()
}
