//! What `compare` prints about steps.

use console::{Alignment, measure_text_width, pad_str, style};

use super::case::INDENT;
use super::compared::SIDES;
use super::text::{counted, first_few, harmless, shortened};
use crate::outcome::Excerpt;
use crate::report::compare::{Difference, Pair, Row};

const MOST_TIMED_STEPS: usize = 5;
const WIDEST_TEXT: usize = 120;

pub fn changes(pair: &Pair) -> Vec<String> {
    pair.steps.changes().map(|difference| describe_difference(&difference)).collect()
}

fn describe_difference(difference: &Difference) -> String {
    let mut lines = Vec::new();
    for way in &difference.ways {
        let caption = [format!("{} in {}", way.call, way.cases)].into_iter().chain(way.circumstances.clone());
        lines.push(style(harmless(&caption.collect::<Vec<_>>().join("; "))).dim().to_string());
        lines.extend(side_by_side(&way.rows));
    }
    if difference.other_ways > 0 {
        lines.push(style(format!("and {}", counted(difference.other_ways, "more way"))).dim().to_string());
    }
    let title =
        format!("{}  {}", style(place(&difference.location)).bold(), source_line(&difference.location));
    format!("{}\n{}", title.trim_end(), indented(lines))
}

fn place(excerpt: &Excerpt) -> String {
    harmless(&format!("{}:{}", excerpt.file, excerpt.line))
}

fn source_line(excerpt: &Excerpt) -> String {
    let line =
        excerpt.source.get(excerpt.line.saturating_sub(excerpt.source_line)).map_or("", |line| line.trim());
    shortened(line.strip_prefix("- ").unwrap_or(line), WIDEST_TEXT)
}

/// Long answers are shown from just before their first difference, so that it is never cut off.
fn cells(Row { label, cells: [first, second] }: &Row) -> [String; 3] {
    const LEAD: usize = 20;
    let alike = first.chars().zip(second.chars()).take_while(|(left, right)| left == right).count();
    let from_the_difference = |cell: &String| match alike < WIDEST_TEXT - LEAD {
        true => cell.clone(),
        false => format!("…{}", String::from_iter(cell.chars().skip(alike - LEAD))),
    };
    [label.clone(), from_the_difference(first), from_the_difference(second)]
        .map(|it| shortened(&it, WIDEST_TEXT))
}

fn side_by_side(rows: &[Row]) -> Vec<String> {
    let rows: Vec<_> = rows.iter().map(cells).collect();
    let padded = |row: &[String; 3], column: usize| {
        let width = rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or_default();
        pad_str(&row[column], width, Alignment::Left, None).into_owned()
    };
    let [first, second] = SIDES.map(|side| style(format!("{side}:")).dim());
    let line =
        |row| format!("{}  {first} {}  {second} {}", style(padded(row, 0)).cyan(), padded(row, 1), row[2]);
    rows.iter().map(line).collect()
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// A line for each of the first few.
pub fn timing(pair: &Pair) -> String {
    let steps: Vec<_> = pair.steps.timing().collect();
    if steps.is_empty() {
        return String::new();
    }
    let gist = |step: &Difference| {
        let way = &step.ways[0];
        let answers = side_by_side(&way.rows[..1]).concat();
        format!("{}  {}  {answers}", place(&step.location), harmless(&way.call))
    };
    let mut lines: Vec<_> = steps.iter().take(MOST_TIMED_STEPS).map(gist).collect();
    if steps.len() > lines.len() {
        lines.push(format!("and {} more", steps.len() - lines.len()));
    }
    format!("Timing, which is no change, explains {}:\n{}", counted(steps.len(), "step"), indented(lines))
}

/// What was not compared, and what else than the runtime may be the cause of a change.
pub fn caveats(pair: &Pair) -> String {
    let mut lines = Vec::new();
    for (side, places) in SIDES.iter().zip(&pair.steps.one_sided).filter(|(_, places)| !places.is_empty()) {
        lines.push(format!("Only {side} ran the steps at {}", first_few(places)));
    }
    if !pair.steps.edited_files.is_empty() {
        let files = first_few(&pair.steps.edited_files);
        lines.push(format!("Edited between the runs, so only unchanged steps were compared: {files}"));
    }
    if pair.steps.has_other_settings {
        lines.push("The runs had different params or seeds, which may explain a change".to_owned());
    }
    lines.extend(lack_of_observations(pair));
    lines.iter().map(|line| format!("{}\n", harmless(line))).collect()
}

fn lack_of_observations(pair: &Pair) -> Option<String> {
    let who = match pair.unobserved.sides {
        [false, false] => return None,
        [true, false] => "A has",
        [false, true] => "B has",
        [true, true] => "A and B have",
    };
    let what = if pair.metrics > 0 { "verdicts and metrics" } else { "verdicts" };
    let cases = match pair.unobserved.cases {
        all if all == pair.common => String::new(),
        some => format!(" in {}", counted(some, "case")),
    };
    Some(format!(
        "Compared only {what}{cases}: {who} no observations. `run --observe` keeps what each step gave"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_answers_show_where_they_differ() {
        let row = Row {
            label: "list".to_owned(),
            cells: [1, 2].map(|last| format!("[{}{last}]", "0, ".repeat(99))),
        };
        assert_eq!(cells(&row), ["list", "…, 0, 0, 0, 0, 0, 0, 1]", "…, 0, 0, 0, 0, 0, 0, 2]"]);
    }
}
