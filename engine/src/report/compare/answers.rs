//! Puts into words how the answers that one step gave in two runs differ.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::outcome::{Given, Likeness, Observation, Paired, Timing};

/// Of the values that one output had in a loop.
const MOST_VALUES: usize = 2;

/// One thing that differs, with what each run had for it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Row {
    pub label: String,
    pub cells: [String; 2],
}

/// At least one. A change leaves out what timing may explain, so that threads which agree on the rest read the same.
pub fn rows(paired: Paired) -> Vec<Row> {
    let counts = paired.sides.map(|side| side.map_or(0, |it| it.count).to_string());
    let times_run = Row { label: "times run".to_owned(), cells: counts };
    let [Some(left), Some(right)] = paired.sides else { return vec![times_run] };
    let is_change = paired.likeness == Likeness::Different;
    let excused = if is_change { left.timing.or(right.timing) } else { Timing::default() };
    let sides = [left, right];

    let statuses = sides.map(|side| cell(&values(side, status), counting(side, excused), false));
    let mut rows = vec![Row { label: "status".to_owned(), cells: statuses }];
    if !excused.outputs {
        rows.extend(outputs(sides, excused));
    }
    if !excused.count {
        rows.push(times_run);
    }
    rows.retain(|row| row.cells[0] != row.cells[1]);
    if rows.is_empty() { vec![every_pass(sides)] } else { rows }
}

/// With the reason, if timing cannot explain it.
fn status(given: &Given) -> Option<String> {
    Some(match (given.status.as_deref()?, given.defies_order) {
        ("success", true) => "success behind a shut gate".to_owned(),
        (status, true) => format!("{status} for finished work"),
        (status, false) => status.to_owned(),
    })
}

/// Only those that both have, since a call that fails gives none.
fn outputs(sides: [&Observation; 2], excused: Timing) -> Vec<Row> {
    let [own, others]: [BTreeSet<&String>; 2] =
        sides.map(|side| side.answers.iter().flat_map(|answer| answer.given.outputs.keys()).collect());
    let row = |name: &&String| {
        let all = sides.map(|side| values(side, |given| given.outputs.get(*name).cloned()));
        let cells = [0, 1].map(|side| {
            let own = all[side].iter().filter(|value| all[side].len() == 1 || !all[1 - side].contains(value));
            let shown = Vec::from_iter(own.take(MOST_VALUES).cloned());
            cell(&shown, counting(sides[side], excused), shown.len() < all[side].len())
        });
        Row { label: (*name).clone(), cells }
    };
    own.intersection(&others).map(row).collect()
}

/// For a loop that differs only past the answers that are kept, or in their order.
fn every_pass(sides: [&Observation; 2]) -> Row {
    let [left, right] = sides.map(|side| side.digests.as_ref());
    let statuses_agree = left.map(|it| &it.statuses) == right.map(|it| &it.statuses);
    let cells = [left, right].map(|digests| match digests {
        Some(digests) if statuses_agree => digests.outputs.clone(),
        Some(digests) => digests.statuses.clone(),
        None => "the same in each".to_owned(),
    });
    Row {
        label: format!("hash of all passes' {}", if statuses_agree { "outputs" } else { "statuses" }),
        cells,
    }
}

#[derive(Clone, PartialEq)]
struct Value {
    text: String,
    count: u64,
    first: u64,
}

/// The distinct values that one part of its answers had.
fn values(observation: &Observation, part: impl Fn(&Given) -> Option<String>) -> Vec<Value> {
    let mut values = Vec::<Value>::new();
    for answer in &observation.answers {
        let Some(text) = part(&answer.given) else { continue };
        match values.iter_mut().find(|value| value.text == text) {
            Some(value) => value.count = value.count.saturating_add(answer.count),
            None => values.push(Value { text, count: answer.count, first: answer.first }),
        }
    }
    values
}

/// What a cell can tell of how often, and from when, each of its values came.
#[derive(Clone, Copy, PartialEq)]
enum Counting {
    No,
    FirstPasses,
    Fully,
}

fn counting(observation: &Observation, excused: Timing) -> Counting {
    match observation.unlisted() {
        _ if excused.count || excused.readiness => Counting::No,
        0 => Counting::Fully,
        _ => Counting::FirstPasses,
    }
}

/// `success`, or `success ×99, out_of_memory ×1 from pass 57`.
fn cell(values: &[Value], counting: Counting, has_others: bool) -> String {
    let is_alone = values.len() == 1 && !has_others;
    let describe = |value: &Value| {
        let mut text = value.text.clone();
        if counting == Counting::Fully && !is_alone {
            text += &format!(" ×{}", value.count);
        }
        if counting != Counting::No && !is_alone && value.first > 0 {
            text += &format!(" from pass {}", value.first);
        }
        text
    };
    let parts = values.iter().map(describe).chain(has_others.then(|| "…".to_owned()));
    parts.collect::<Vec<_>>().join(", ")
}
