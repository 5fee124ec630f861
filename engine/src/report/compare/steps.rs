//! The steps that gave different answers in two runs, gathered by their place over all threads and cases.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::Run;
use super::answers::{self, Row};
use super::edits::Edits;
use crate::outcome::{Excerpt, Likeness, Observation, Observations, Paired, StepLocation};
use crate::report::terminal::{first_few, indexed_names};
use crate::span::Location;

/// Of the ways in which one step differs. A hash may differ in another way in each of a thousand cases.
const MOST_WAYS: usize = 3;

/// A place is in the second run's files, wherever those have it.
#[derive(Default)]
pub struct Steps {
    /// Those that both runs reached.
    pub compared: BTreeSet<StepLocation>,
    changed: BTreeMap<StepLocation, Gathered>,
    timed: BTreeMap<StepLocation, Gathered>,
    /// For each run, the lines of those that only it reached, in some thread or case.
    pub one_sided: [BTreeSet<Location>; 2],
    pub edited_files: BTreeSet<String>,
    /// Whether a case with a change had another seed, or other params.
    pub has_other_settings: bool,
}

/// A step that differs, as the terminal and the HTML page show it.
#[derive(Serialize)]
pub struct Difference {
    pub location: Excerpt,
    pub ways: Vec<Way>,
    /// How many more there are.
    pub other_ways: usize,
}

/// One pair of answers, and who got it.
#[derive(Serialize)]
pub struct Way {
    /// The function, with both names if it has two, or else the op.
    pub call: String,
    pub rows: Vec<Row>,
    #[serde(skip)]
    pub cases: String,
    /// Such as `by lane[0-7]` and `used at copy.yaml:9`.
    pub circumstances: Vec<String>,
}

struct Gathered {
    location: Excerpt,
    /// By the call and its answers.
    ways: HashMap<(String, Vec<Row>), Witnesses>,
}

#[derive(Default)]
struct Witnesses {
    /// How many other ways had been found before this one.
    rank: usize,
    cases: Vec<String>,
    /// Each group of threads, with the indices in it.
    threads: BTreeMap<String, BTreeSet<u64>>,
    uses: BTreeSet<Location>,
}

impl Steps {
    /// Takes in one case, if both runs have its observations.
    pub fn add(&mut self, runs: [Run; 2], edits: &mut Edits) {
        let [Some(before), Some(after)] = runs.map(|run| run.result.observations.as_ref()) else { return };
        let places = before.steps.iter().flat_map(|step| step.used_at.iter().chain([&step.location]));
        let files: BTreeSet<_> =
            places.map(|place| &place.line.file).chain([&runs[0].result.heading.file]).collect();
        self.edited_files.extend(files.into_iter().filter_map(|file| edits.edited(file, runs)));

        let mut relocated = Observations { steps: Vec::new(), ..*before };
        for step in &before.steps {
            match edits.relocate(step, runs) {
                Some(step) => relocated.steps.push(step),
                None => _ = self.one_sided[0].insert(step.location.line.clone()),
            }
        }
        let pairs = relocated.pair_with(after);
        let [old, new] = runs.map(|run| (run.invocation.seed, &run.result.heading.params));
        self.has_other_settings |= old != new && pairs.iter().any(|it| it.likeness == Likeness::Different);
        for parts in pairs.chunk_by(|left, right| left.either().step_key() == right.either().step_key()) {
            self.add_step(parts, runs[1]);
        }
    }

    /// `parts` are one thread's. A call that only one runtime needs does not make their step one-sided.
    fn add_step(&mut self, parts: &[Paired], later: Run) {
        let place = &parts[0].either().location;
        let is_reached = [0, 1].map(|side| parts.iter().any(|part| part.sides[side].is_some()));
        if is_reached == [true; 2] {
            self.compared.insert(place.clone());
        } else if parts.iter().any(|part| part.likeness == Likeness::OneSided) {
            self.one_sided[usize::from(is_reached[1])].insert(place.line.clone());
        }
        for &part in parts {
            let steps = match part.likeness {
                Likeness::Same | Likeness::OneSided => continue,
                Likeness::Timing => &mut self.timed,
                Likeness::Different => &mut self.changed,
            };
            let begin = || Gathered { location: excerpt(place, later), ways: HashMap::new() };
            steps.entry(place.clone()).or_insert_with(begin).add(part, &later.result.heading.id);
        }
    }

    pub fn change_count(&self) -> usize {
        self.changed.len()
    }

    pub fn changes(&self) -> impl Iterator<Item = Difference> {
        self.changed.values().map(Gathered::described)
    }

    /// The steps that differ by timing, and in no other way.
    pub fn timing(&self) -> impl Iterator<Item = Difference> {
        let only_timed = self.timed.iter().filter(|(place, _)| !self.changed.contains_key(place));
        only_timed.map(|(_, step)| step.described())
    }
}

/// It marks the word that stands at the place.
fn excerpt(place: &StepLocation, run: Run) -> Excerpt {
    let lines = run.invocation.sources.get(&place.line.file).map_or(&[][..], Vec::as_slice);
    let line = |number: usize| Some(lines.get(number.checked_sub(1)?)?.as_str());
    let onwards = line(place.line.line).unwrap_or_default().chars().skip(place.column.saturating_sub(1));
    let width = onwards.take_while(|&character| character.is_alphanumeric() || character == '_').count();
    Excerpt::around(place.line.clone(), place.column, width, line)
}

impl Gathered {
    fn add(&mut self, part: Paired, case: &str) {
        let names = part.sides.into_iter().flatten().map(|it| it.function.as_deref().unwrap_or(&it.op));
        let mut names = Vec::from_iter(names);
        names.dedup();
        let rank = self.ways.len();
        let way = self.ways.entry((names.join(" / "), answers::rows(part)));
        way.or_insert_with(|| Witnesses { rank, ..Witnesses::default() }).add(part.either(), case);
    }

    fn described(&self) -> Difference {
        let mut first = Vec::from_iter(self.ways.iter().filter(|(_, witnesses)| witnesses.rank < MOST_WAYS));
        first.sort_by_key(|(_, witnesses)| witnesses.rank);
        let ways = first.into_iter().map(|((call, rows), witnesses)| Way {
            call: call.clone(),
            rows: rows.clone(),
            cases: first_few(&witnesses.cases),
            circumstances: witnesses.circumstances(),
        });
        let other_ways = self.ways.len().saturating_sub(MOST_WAYS);
        Difference { location: self.location.clone(), ways: ways.collect(), other_ways }
    }
}

impl Witnesses {
    fn add(&mut self, observation: &Observation, case: &str) {
        if self.cases.last().is_none_or(|last| last != case) {
            self.cases.push(case.to_owned());
        }
        let thread = match &observation.process {
            Some(process) => format!("{process}/{}", observation.thread),
            None => observation.thread.clone(),
        };
        let indexed = thread.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        match indexed.and_then(|(group, index)| Some((group, index.parse().ok()?))) {
            Some((group, index)) => _ = self.threads.entry(group.to_owned()).or_default().insert(index),
            None => _ = self.threads.entry(thread).or_default(),
        }
        self.uses.extend(observation.used_at.last().map(|outermost| outermost.line.clone()));
    }

    fn circumstances(&self) -> Vec<String> {
        let threads = self.threads.iter().map(|(group, indices)| match indices.is_empty() {
            true => group.clone(),
            false => indexed_names(group, &Vec::from_iter(indices.iter().copied())),
        });
        let threads = Vec::from_iter(threads);
        let by = (threads != ["main"]).then(|| format!("by {}", first_few(&threads)));
        let used = (!self.uses.is_empty()).then(|| format!("used at {}", first_few(&self.uses)));
        by.into_iter().chain(used).collect()
    }
}
