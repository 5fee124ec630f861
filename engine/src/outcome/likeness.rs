//! Pairs up the observations of two runs of a case, and tells a change from timing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Answer, Given, Observation, Observations, StepLocation, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// Only one run has the step: the other left it out by a `when`, ended before it, or needs no such call.
    /// That is no change, since whatever caused it shows by itself.
    OneSided,
    /// They differ as two runs on one runtime may.
    Timing,
    Different,
}

/// One step of one thread, in two runs. At least one side is present.
#[derive(Clone, Copy, Debug)]
pub struct Paired<'a> {
    pub sides: [Option<&'a Observation>; 2],
    pub likeness: Likeness,
}

impl<'a> Paired<'a> {
    /// For the step's place, op and thread.
    pub fn either(&self) -> &'a Observation {
        self.sides[1].or(self.sides[0]).expect("one side has it")
    }
}

/// What tells a step and its thread from the case's others, on any runtime and from any working folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepKey<'a> {
    /// The file's name, the line and the column of each `use`, outermost first, and then of the step.
    places: Vec<(&'a str, usize, usize)>,
    process: Option<&'a str>,
    thread: &'a str,
}

impl Observation {
    /// The parts of one step share it.
    pub fn step_key(&self) -> StepKey<'_> {
        fn place(StepLocation { line, column }: &StepLocation) -> (&str, usize, usize) {
            (line.file.rsplit(['/', '\\']).next().unwrap_or_default(), line.line, *column)
        }
        StepKey {
            places: self.used_at.iter().rev().chain([&self.location]).map(place).collect(),
            process: self.process.as_deref(),
            thread: &self.thread,
        }
    }
}

impl Observations {
    /// Every observation of both, in the order of their lines.
    pub fn pair_with<'a>(&'a self, other: &'a Self) -> Vec<Paired<'a>> {
        let mut steps: BTreeMap<StepKey, [Vec<&Observation>; 2]> = BTreeMap::new();
        for (side, run) in [self, other].into_iter().enumerate() {
            for observation in &run.steps {
                steps.entry(observation.step_key()).or_default()[side].push(observation);
            }
        }
        let judge = |sides| Paired { sides, likeness: likeness(sides, [self.cut_short, other.cut_short]) };
        steps.into_values().flat_map(pair_parts).map(judge).collect()
    }
}

/// A runtime may call another function in place of one that it lacks. So if each side has one call left over, and
/// those are the ones that end the step, they are a pair too.
fn pair_parts([left, mut right]: [Vec<&Observation>; 2]) -> Vec<[Option<&Observation>; 2]> {
    let last_on_the_right = right.last().map(|last| &last.part);
    let mut pairs = Vec::new();
    for own in left {
        let partner = right.iter().position(|other| other.part == own.part);
        pairs.push([Some(own), partner.map(|position| right.remove(position))]);
    }
    if let Some([Some(own), partner @ None]) = pairs.last_mut() {
        *partner = right.pop_if(|other| Some(&other.part) == last_on_the_right && other.op == own.op);
    }
    pairs.extend(right.into_iter().map(|other| [None, Some(other)]));
    pairs
}

fn likeness(sides: [Option<&Observation>; 2], cut_short: [bool; 2]) -> Likeness {
    let [Some(left), Some(right)] = sides else {
        let is_timing = sides.into_iter().flatten().any(|only| only.timing.count);
        return if is_timing { Likeness::Timing } else { Likeness::OneSided };
    };
    let was_cut_off =
        (cut_short[0] && left.count < right.count) || (cut_short[1] && right.count < left.count);
    let timing = left.timing.or(right.timing).or(Timing { count: was_cut_off, ..Timing::default() });
    if !differ(left, right, Timing::default()) {
        Likeness::Same
    } else if differ(left, right, timing) {
        Likeness::Different
    } else {
        Likeness::Timing
    }
}

fn differ(left: &Observation, right: &Observation, excused: Timing) -> bool {
    if excused.racy {
        return false;
    }
    (!excused.count && left.count != right.count)
        || statuses_differ(left, right, excused)
        || (!excused.outputs && outputs_differ(left, right, excused))
}

fn statuses_differ(left: &Observation, right: &Observation, excused: Timing) -> bool {
    fn statuses(observation: &Observation, excused: Timing) -> BTreeSet<Option<&str>> {
        let given = observation.answers.iter().map(|answer| &answer.given);
        given
            .map(|it| if excused.readiness { it.status_apart_from_readiness() } else { it.status.as_deref() })
            .collect()
    }
    if statuses(left, excused) != statuses(right, excused) {
        return true;
    }
    match (&left.digests, &right.digests) {
        (Some(left), Some(right)) if !excused.count && excused.readiness => {
            left.statuses_apart_from_readiness != right.statuses_apart_from_readiness
        }
        (Some(left), Some(right)) if !excused.count => left.statuses != right.statuses,
        _ => false,
    }
}

fn outputs_differ(left: &Observation, right: &Observation, excused: Timing) -> bool {
    fn names(observation: &Observation) -> BTreeSet<&String> {
        observation.answers.iter().flat_map(|answer| answer.given.outputs.keys()).collect()
    }
    match (&left.digests, &right.digests) {
        (Some(own), Some(other)) if !excused.count && names(left) == names(right) => {
            own.outputs != other.outputs
        }
        _ => has_outputs_unknown_to(left, right) || has_outputs_unknown_to(right, left),
    }
}

/// Whether one gave outputs that the other never did, though that ran as far.
fn has_outputs_unknown_to(one: &Observation, other: &Observation) -> bool {
    let is_known = |answer: &Answer| other.answers.iter().any(|known| agree(&answer.given, &known.given));
    let mut first_answers = one.answers.iter().take(Observation::FIRST_ANSWERS);
    first_answers.any(|answer| answer.first < other.count && !is_known(answer))
}

/// A field that only one runtime's struct has is no difference.
fn agree(left: &Given, right: &Given) -> bool {
    left.status_apart_from_readiness() == right.status_apart_from_readiness()
        && left.outputs_unlike(right).next().is_none()
        || left.outputs.is_empty()
}

impl Given {
    /// The names of the outputs that both have, with different values.
    pub fn outputs_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let is_unlike = |name, value| other.outputs.get(name).is_some_and(|theirs| theirs != value);
        self.outputs.iter().filter(move |&(name, value)| is_unlike(name, value)).map(|(name, _)| &name[..])
    }
}
