//! Finds one run's steps in another run's files, which may lie in another folder or have been edited since.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::Run;
use crate::outcome::{Observation, StepLocation};
use crate::span::Location;

/// Each pair of files is looked at once, however many cases it has.
#[derive(Default)]
pub struct Edits(HashMap<[(usize, String); 2], Option<Moves>>);

/// For each line of an edited file that still says the same: its new line, and how far it has moved to the right.
type Moves = HashMap<usize, (usize, isize)>;

impl Edits {
    /// One of the first run's observations, at the second's places. Nothing if its step has been changed or removed.
    pub fn relocate(&mut self, observation: &Observation, runs: [Run; 2]) -> Option<Observation> {
        let used_at = observation.used_at.iter().map(|place| self.follow(place, runs));
        let used_at = used_at.collect::<Option<_>>()?;
        Some(Observation {
            location: self.follow(&observation.location, runs)?,
            used_at,
            ..observation.clone()
        })
    }

    /// The second run's name for one of the first's files, if the two differ.
    pub fn edited(&mut self, file: &str, runs: [Run; 2]) -> Option<String> {
        let later = counterpart(file, runs);
        self.moves([file, &later], runs).is_some().then_some(later)
    }

    fn follow(&mut self, place: &StepLocation, runs: [Run; 2]) -> Option<StepLocation> {
        let file = counterpart(&place.line.file, runs);
        let (line, shift) = match self.moves([&place.line.file, &file], runs) {
            Some(moves) => *moves.get(&place.line.line)?,
            None => (place.line.line, 0),
        };
        Some(StepLocation {
            line: Location { file, line },
            column: place.column.saturating_add_signed(shift),
        })
    }

    /// Nothing if the files are the same, or a report lacks one.
    fn moves(&mut self, files: [&str; 2], runs: [Run; 2]) -> Option<&Moves> {
        let key = [0, 1].map(|side| (runs[side].result.invocation, files[side].to_owned()));
        let work_out = || {
            let [before, after] = [0, 1].map(|side| runs[side].invocation.sources.get(files[side]));
            before
                .zip(after)
                .filter(|(before, after)| before != after)
                .map(|(before, after)| moves(before, after))
        };
        self.0.entry(key).or_insert_with(work_out).as_ref()
    }
}

/// A scenario names the files that it includes from its own folder.
fn counterpart(file: &str, runs: [Run; 2]) -> String {
    let [before, after] = runs.map(|run| run.result.heading.file.as_str());
    let [old_folder, new_folder] = [before, after].map(|path| path.trim_end_matches(|it| it != '/'));
    let moved = file.strip_prefix(old_folder).map(|relative| format!("{new_folder}{relative}"));
    match moved {
        _ if file == before => after.to_owned(),
        Some(moved) if runs[1].invocation.sources.contains_key(&moved) => moved,
        _ => file.to_owned(),
    }
}

fn moves(before: &[String], after: &[String]) -> Moves {
    let [old, new] = [before, after].map(|lines| Vec::from_iter(lines.iter().map(|line| line.trim())));
    let mut moves = Moves::new();
    for change in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let DiffOp::Equal { old_index, new_index, len } = change else { continue };
        for (from, to) in (old_index..).zip(new_index..).take(len) {
            if says_something(&before[from]) && beneath(before, from).eq(beneath(after, to)) {
                let shift = indentation(&after[to]) as isize - indentation(&before[from]) as isize;
                moves.insert(from + 1, (to + 1, shift));
            }
        }
    }
    moves
}

/// The lines that are indented under one, since a step's fields may stand there.
fn beneath(lines: &[String], index: usize) -> impl Iterator<Item = &str> {
    let later = lines[index + 1..].iter().filter(|line| says_something(line));
    later.take_while(move |line| indentation(line) > indentation(&lines[index])).map(|line| line.trim())
}

fn says_something(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}

fn indentation(line: &str) -> usize {
    line.chars().take_while(|character| character.is_whitespace()).count()
}
