//! The symptoms that programs have shown, each with a few programs to confirm it by.
//!
//! One symptom may have several causes. A *suspect* is a mark of a call that may be to blame, and the suspect that
//! goes with a symptom most surely stands for one cause. A program that has none of those may have another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::draft::{Call, Deed, Draft};
use super::guide::{self, ANY_CALL, Guide, Mark};
use super::judge::Difference;
use super::repertoire::{self, kind_of};
use super::report::{Class, Symptom};
use super::seen::{NOT_READY, SUCCESS};
use super::triage::Outcome;
use crate::api::Release;
use crate::effects::{self, Effect};

const MOST_WITNESSES: usize = 12;
const MOST_LATEST: usize = 32;
/// After this many witnesses in a row that gave nothing new, a lead rests until it has been seen twice as often.
const MOST_FAILED_TRIES: u32 = 3;
/// A mark stands for a cause once this share of its calls have shown one symptom.
const TELLING_SHARE: f64 = 0.3;
const VAGUE_SHARE: f64 = 0.15;

#[derive(Default, Serialize, Deserialize)]
pub struct Leads(BTreeMap<String, Lead>);

#[derive(Serialize, Deserialize)]
pub struct Lead {
    pub class: Class,
    name: String,
    programs: u64,
    ends_judging: bool,
    /// How many of those programs had each suspect.
    hits: BTreeMap<Mark, u64>,
    /// The suspects of the latest of them.
    latest: VecDeque<BTreeSet<Mark>>,
    /// The shortest that no cause explains yet.
    witnesses: Vec<Witness>,
    /// The suspects that stand for the causes that have been looked into.
    explained: BTreeSet<Mark>,
    tries: u32,
    /// Since the last one that gave a new finding.
    failed_tries: u32,
    programs_at_latest_try: u64,
    is_confirmed: bool,
    /// The latest witness that was not confirmed.
    unconfirmed: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Witness {
    /// What its finding would be called, if the call to blame is known.
    pub name: Option<String>,
    /// Scenarios that should fail on the runtime under test and pass on the control. The first reads best.
    pub texts: [String; 2],
    /// The function whose status differed before the program crashed or hung.
    pub after: Option<String>,
    length: usize,
    pub suspects: Vec<Suspect>,
    pub seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Suspect {
    /// As the scenario spells it.
    pub function: String,
    marks: Vec<Mark>,
}

/// A difference, with the program that has shown it.
pub struct Sighting<'a> {
    pub difference: &'a Difference,
    /// The difference that had ended the judging before this one. It may be the cause of a crash anywhere later.
    pub earlier: Option<&'a Difference>,
    pub draft: &'a Draft,
    pub release: Release,
    pub seconds: f64,
}

impl Sighting<'_> {
    /// The same for all that may have one cause.
    fn key(&self) -> String {
        let Difference { class, expected, got, output, .. } = self.difference;
        if let Some(call) = self.earlier_call() {
            return format!("{class:?} after {}", guide::subject(call.function));
        }
        let subject = self.culprit().map(|call| match kind_of(call.function) {
            _ if [expected, got].iter().any(|status| status.starts_with("stream_capture")) => {
                "a capture".to_owned()
            }
            Some(kind) if !class.is_grave() || *class == Class::WrongOrder => format!("any {kind}"),
            _ => guide::subject(call.function),
        });
        match output {
            // Which error was lost or kept makes no other cause.
            _ if *class == Class::LastError => {
                let kept = if [SUCCESS, NOT_READY].contains(&&**got) { got } else { "an error" };
                format!("{class:?}, {kept}")
            }
            Some(output) => format!("{class:?}, {}, {output}", subject.unwrap_or_default()),
            None => format!("{class:?}, {}, {expected}, {got}", subject.unwrap_or_default()),
        }
    }

    fn earlier_call(&self) -> Option<&Call> {
        self.draft.call(self.earlier?.line?)
    }

    fn culprit(&self) -> Option<&Call> {
        self.draft.call(self.difference.line?)
    }

    /// Nothing if only shrinking can tell which call is to blame.
    fn name(&self) -> Option<String> {
        let Difference { class, expected, got, output, .. } = self.difference;
        let function = self.culprit().map(|call| repertoire::name_of(call.function.original(), self.release));
        let name = match (class, function) {
            (Class::WrongData | Class::WrongOrder, _) => return None,
            (_, None) if got.is_empty() => return None,
            (_, None) => format!("{}-{got}", word(*class)),
            (Class::Crash | Class::Hang | Class::Failure, Some(function)) => {
                format!("{}-in-{function}", word(*class))
            }
            (Class::WrongOutput, Some(function)) => format!("{function}-gives-wrong-{}", output.as_deref()?),
            (Class::Refusal, Some(function)) => format!("{function}-gives-{got}"),
            (_, Some(function)) => format!("{function}-gives-{got}-for-{expected}"),
        };
        Some(name.replace([' ', '.'], "-"))
    }

    fn suspects(&self) -> Vec<Suspect> {
        let (lines, class) = (&self.draft.lines, self.difference.class);
        let suspected =
            match self.earlier.unwrap_or(self.difference).line.map(|line| (line, &lines[line].deed)) {
                Some((line, Deed::Call(_))) if class != Class::WrongOrder => line..line + 1,

                Some((line, _)) => 0..line + 1,
                None => 0..lines.len(),
            };
        // What a call has only made is a state of the calls that use it.
        let has_done_something = |call: &&Call| match effects::kind_of(call.function) {
            Effect::OnGraph(effect) if effect.defined().is_some() => true,
            Effect::None | Effect::Query { .. } => false,
            effect => effect.made().is_none(),
        };
        let is_one_call = suspected.len() == 1;
        let calls = suspected
            .filter_map(|line| self.draft.call(line))
            .filter(|it| is_one_call || has_done_something(it));
        let suspect = |call: &Call| Suspect {
            function: repertoire::name_of(call.function, self.release).to_owned(),
            marks: guide::marks(call.function, &call.states),
        };
        calls.map(suspect).collect()
    }
}

pub fn word(class: Class) -> &'static str {
    match class {
        Class::Crash => "crash",
        Class::Hang => "hang",
        Class::WrongData => "wrong-data",
        Class::WrongOrder => "wrong-order",
        _ => "failure",
    }
}

impl Leads {
    /// `write` gives the witness's scenarios. Without it, the difference only steers.
    pub fn note(&mut self, sighting: &Sighting, write: Option<&dyn Fn() -> [String; 2]>) {
        let (key, class, suspects) = (sighting.key(), sighting.difference.class, sighting.suspects());
        let lead = self
            .0
            .entry(if write.is_some() { key } else { format!("only steers: {key}") })
            .or_insert_with(|| Lead {
                class,
                name: sighting.name().unwrap_or_else(|| word(class).to_owned()),
                programs: 0,
                ends_judging: false,
                hits: BTreeMap::new(),
                latest: VecDeque::new(),
                witnesses: Vec::new(),
                explained: BTreeSet::new(),
                tries: 0,
                failed_tries: 0,
                programs_at_latest_try: 0,
                is_confirmed: false,
                unconfirmed: None,
            });
        lead.programs += 1;
        lead.ends_judging |= sighting.difference.ends_judging;
        let marks = BTreeSet::from_iter(suspects.iter().flat_map(|it| &it.marks).cloned());
        marks.iter().for_each(|mark| *lead.hits.entry(mark.clone()).or_default() += 1);
        lead.latest.truncate(MOST_LATEST - 1);
        lead.latest.push_front(marks);
        let length = sighting.difference.line.unwrap_or(0) + sighting.draft.lines.len();
        let position = lead.witnesses.partition_point(|it| it.length <= length);
        if let Some(write) = write.filter(|_| position < MOST_WITNESSES && !lead.explains(&suspects)) {
            let witness = Witness {
                name: sighting.name(),
                texts: write(),
                after: sighting
                    .earlier_call()
                    .map(|call| repertoire::name_of(call.function, sighting.release).to_owned()),
                length,
                suspects,
                seconds: sighting.seconds,
            };
            lead.witnesses.insert(position, witness);
            lead.witnesses.truncate(MOST_WITNESSES);
        }
    }

    /// It depends only on what programs have given, so that a seed gives the same programs however long shrinking takes.
    pub fn marks_to_avoid(&self, guide: &Guide) -> BTreeSet<Mark> {
        self.0.values().filter(|lead| lead.ends_judging).flat_map(|lead| lead.likely_causes(guide)).collect()
    }

    /// Unless it is the last chance, a vague one waits for more programs.
    pub fn next(&self, guide: &Guide, is_last_chance: bool) -> Option<(String, Witness)> {
        let open = self
            .0
            .iter()
            .filter(|(_, lead)| lead.is_open(guide) && (is_last_chance || !lead.is_vague(guide)));
        let (key, lead) =
            open.min_by_key(|(_, lead)| (lead.turn(guide), lead.tries, Reverse(lead.programs)))?;
        let position = lead.best_witness(guide)?;
        Some((key.clone(), lead.witnesses[position].clone()))
    }

    pub fn class(&self, key: &str) -> Class {
        self.0[key].class
    }

    /// The suspect that is likeliest to be to blame, and its mark.
    pub fn blame<'s>(
        &self,
        key: &str,
        suspects: &[&'s Suspect],
        guide: &Guide,
    ) -> Option<(&'s Suspect, Mark)> {
        let lead = &self.0[key];
        // A mark that several functions share does not tell them apart.
        let own = suspects.iter().flat_map(|it| &it.marks).filter(|mark| guide::is_of_one_function(mark));
        let telling = lead.likeliest(own, guide)?;
        let suspect = suspects.iter().find(|it| it.marks.contains(telling))?;
        Some((suspect, lead.likeliest(suspect.marks.iter(), guide)?.clone()))
    }

    /// Takes in what became of a witness. `cause` is the mark that stands for its finding.
    pub fn settle(
        &mut self,
        key: &str,
        witness: &Witness,
        outcome: &Outcome,
        cause: Option<Mark>,
        guide: &Guide,
    ) {
        let lead = self.0.get_mut(key).expect("it has given the witness");
        lead.tries += 1;
        lead.failed_tries = if let Outcome::New(_) = outcome { 0 } else { lead.failed_tries + 1 };
        lead.is_confirmed |= !matches!(outcome, Outcome::Unconfirmed);
        lead.programs_at_latest_try = lead.programs;
        if let Outcome::Unconfirmed = outcome {
            lead.unconfirmed = Some(witness.texts[1].clone());
        }
        // A function with no state would explain every other cause in it too.
        let cause = cause.filter(|mark| mark.contains(": ") || lead.share(mark, guide) >= TELLING_SHARE);
        // A state that a runtime gets wrong shows in many statuses.
        let is_shared = !lead.class.is_grave() && cause.as_ref().is_some_and(|it| it.starts_with(ANY_CALL));
        for (other, lead) in &mut self.0 {
            if other == key || is_shared && !lead.class.is_grave() {
                lead.explained.extend(cause.clone());
                let witnesses = std::mem::take(&mut lead.witnesses).into_iter();
                let is_done =
                    |it: &Witness| other == key && it.texts == witness.texts || lead.explains(&it.suspects);
                lead.witnesses = witnesses.filter(|it| !is_done(it)).collect();
            }
        }
    }

    /// Those that are waiting, and those that were never confirmed.
    pub fn without_findings(&self, guide: &Guide) -> [Vec<Symptom>; 2] {
        [true, false].map(|is_open| {
            let leads = self.0.values().filter(|lead| !lead.is_confirmed && lead.is_open(guide) == is_open);
            let mut leads = Vec::from_iter(leads.filter(|lead| is_open || lead.failed_tries > 0));
            leads.sort_by_key(|lead| (lead.class, &lead.name));
            leads.dedup_by_key(|lead| lead.name.clone());
            leads
                .into_iter()
                .map(|lead| Symptom {
                    name: lead.name.clone(),
                    programs: lead.programs,
                    scenario: lead.unconfirmed.clone(),
                })
                .collect()
        })
    }
}

impl Lead {
    /// The gravest come first. But a symptom with many causes must not keep the others waiting, and nor must
    /// many rare ones: what programs often show is quick to shrink, and is what applications will meet.
    fn turn(&self, guide: &Guide) -> i64 {
        let rank = match self.class {
            class if class.is_grave() => 0,
            Class::Refusal => 1,
            Class::WrongOutput | Class::LastError => 2,
            _ => 3,
        };
        // A crash that only follows another difference is mostly damaged memory too.
        let is_slow = self.is_vague(guide) || self.witnesses.iter().any(|it| it.after.is_some());
        2 * (rank + i64::from(self.tries) + 2 * i64::from(is_slow)) - i64::from(self.programs.ilog2())
    }

    /// What is rare and goes with no call in particular is often damaged memory, which is slow to shrink.
    fn is_vague(&self, guide: &Guide) -> bool {
        let marks = self.witnesses.iter().flat_map(|it| &it.suspects).flat_map(|it| &it.marks);
        self.programs < 8
            && self.likeliest(marks, guide).is_none_or(|mark| self.share(mark, guide) < VAGUE_SHARE)
    }

    /// Of the calls with that mark. A mark that has seldom been seen counts for less.
    fn share(&self, mark: &str, guide: &Guide) -> f64 {
        let hits = self.hits.get(mark).copied().unwrap_or(0);
        hits as f64 / (guide.count(mark).max(hits) + 3) as f64
    }

    /// A cause's mark is on most of the programs that have the symptom, and on few others.
    fn score(&self, mark: &str, guide: &Guide) -> f64 {
        self.share(mark, guide) * self.hits.get(mark).copied().unwrap_or(0) as f64
    }

    fn likeliest<'m>(&self, marks: impl Iterator<Item = &'m Mark>, guide: &Guide) -> Option<&'m Mark> {
        marks.max_by(|left, right| self.score(left, guide).total_cmp(&self.score(right, guide)))
    }

    /// As few marks as explain its latest programs. A symptom that costs a process, or a wait, needs less proof.
    fn likely_causes(&self, guide: &Guide) -> Vec<Mark> {
        let least = match self.class {
            Class::Hang => 0.002,
            Class::Crash => 0.03,
            Class::WrongData => 0.1,
            _ => TELLING_SHARE,
        };
        let (mut open, mut causes) = (Vec::from_iter(&self.latest), Vec::new());
        let is_telling = |mark: &&Mark| self.hits[*mark] > 1 && self.share(mark, guide) >= least;
        while let Some(cause) = self.likeliest(open.iter().copied().flatten().filter(is_telling), guide) {
            open.retain(|marks| !marks.contains(cause));
            causes.push(cause.clone());
        }
        causes
    }

    fn explains(&self, suspects: &[Suspect]) -> bool {
        suspects.iter().flat_map(|it| &it.marks).any(|mark| self.explained.contains(mark))
    }

    fn is_open(&self, guide: &Guide) -> bool {
        let is_resting =
            self.failed_tries >= MOST_FAILED_TRIES && self.programs < 2 * self.programs_at_latest_try;
        !is_resting && self.best_witness(guide).is_some()
    }

    /// The shortest with the likeliest suspect. A second cause of a lesser symptom must have shown more than once.
    fn best_witness(&self, guide: &Guide) -> Option<usize> {
        let has = |witness: &Witness, mark: &Mark| witness.suspects.iter().any(|it| it.marks.contains(mark));
        let marks = self.witnesses.iter().flat_map(|it| &it.suspects).flat_map(|it| &it.marks);
        let is_enough = |mark: &&Mark| {
            let witnesses = || self.witnesses.iter().filter(|it| has(it, mark)).count();
            !self.is_confirmed
                || self.class.is_grave()
                || self.share(mark, guide) >= TELLING_SHARE && witnesses() > 2
        };
        match self.likeliest(marks.filter(is_enough), guide) {
            Some(mark) => self.witnesses.iter().position(|it| has(it, mark)),
            None => (!self.is_confirmed && !self.witnesses.is_empty()).then_some(0),
        }
    }
}
