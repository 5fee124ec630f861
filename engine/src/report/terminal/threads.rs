//! Where the threads were at a hang or a crash. Those at the same place share a row.

use std::collections::HashMap;

use console::{Alignment, measure_text_width, pad_str, style};

use super::text::{counted, harmless, seconds};
use crate::outcome::ThreadState;

const MOST_ROWS: usize = 24;
const HEADER: [&str; 5] = ["thread", "line", "pass", "in", "for"];

/// A line in `file` is shown as its number alone.
pub fn table(threads: &[ThreadState], file: &str) -> Vec<String> {
    let places = by_place(threads);
    let (shown, left_out) = places.split_at(places.len().min(MOST_ROWS));
    let rows: Vec<[String; 5]> = shown.iter().map(|alike| cells(alike, file)).collect();
    let header = HEADER.map(str::to_owned);
    let width =
        |column: usize| rows.iter().chain([&header]).map(|row| measure_text_width(&row[column])).max();
    let aligned = |row: &[String; 5]| {
        let padded = row.iter().enumerate().map(|(column, cell)| {
            pad_str(cell, width(column).unwrap_or_default(), Alignment::Left, None).into_owned()
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let mut lines = vec![format!("  {}", style(aligned(&header)).dim())];
    lines.extend(rows.iter().zip(shown).map(|(row, alike)| match alike[0].at_fault {
        true => style(format!("▶ {}", aligned(row))).red().to_string(),
        false => format!("  {}", aligned(row)),
    }));
    if !left_out.is_empty() {
        lines.push(format!("  and {}", counted(left_out.iter().map(Vec::len).sum(), "more thread")));
    }
    lines
}

/// The table's cells, and whether each row is the one at fault.
pub fn thread_rows(threads: &[ThreadState], file: &str) -> Vec<(bool, [String; 5])> {
    by_place(threads).iter().map(|alike| (alike[0].at_fault, cells(alike, file))).collect()
}

/// In the order of each place's first thread.
fn by_place(threads: &[ThreadState]) -> Vec<Vec<&ThreadState>> {
    let mut rows = HashMap::new();
    let mut places: Vec<Vec<&ThreadState>> = Vec::new();
    for thread in threads {
        let line = thread.location.as_ref().map(|location| (&location.file, location.line));
        let place =
            (&thread.process, &thread.group, line, &thread.op, &thread.call, thread.stopped, thread.at_fault);
        let row = *rows.entry(place).or_insert(places.len());
        places.resize_with(places.len().max(row + 1), Vec::new);
        places[row].push(thread);
    }
    places
}

fn cells(alike: &[&ThreadState], file: &str) -> [String; 5] {
    let first = alike[0];
    let line = first.location.as_ref().map(|location| match location.file == file {
        true => location.line.to_string(),
        false => location.to_string(),
    });
    let passes = || alike.iter().filter_map(|thread| thread.pass);
    let pass = passes().min().zip(passes().max()).map(|(least, most)| range(least, most));
    let longest = alike.iter().map(|thread| thread.seconds).fold(0.0, f64::max);
    let process = first.process.as_ref().map(|process| format!("{process}/"));
    let inside = match (first.call.as_ref().or(first.op.as_ref()), first.stopped) {
        (Some(inside), Some(stopped)) => Some(format!("{inside} ({})", stopped.name())),
        (None, Some(stopped)) => Some(format!("({})", stopped.name())),
        (inside, None) => inside.cloned(),
    };
    [Some(process.unwrap_or_default() + &names(alike)), line, pass, inside, Some(seconds(longest))]
        .map(|cell| harmless(cell.as_deref().unwrap_or("-")))
}

fn names(alike: &[&ThreadState]) -> String {
    let indices: Vec<u64> = alike.iter().filter_map(|thread| thread.index.map(u64::from)).collect();
    match alike {
        [only] => only.name(),
        _ if indices.is_empty() => format!("{} × {}", alike[0].group, alike.len()),
        _ => indexed_names(&alike[0].group, &indices),
    }
}

/// `lane[0-2, 7]`, or `lane × 500` where that would be long.
pub fn indexed_names(group: &str, indices: &[u64]) -> String {
    const MOST_RANGES: usize = 3;
    let consecutive = indices.chunk_by(|left, right| left.checked_add(1) == Some(*right));
    let ranges: Vec<String> = consecutive.map(|run| range(run[0], run[run.len() - 1])).collect();
    match ranges.len() {
        ..=MOST_RANGES => format!("{group}[{}]", ranges.join(", ")),
        _ => format!("{group} × {}", indices.len()),
    }
}

fn range(first: u64, last: u64) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
