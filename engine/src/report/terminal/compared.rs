//! What `compare` prints. The two reports are A and B.

use console::style;

use super::case::{INDENT, colour};
use super::compared_steps;
use super::text::{abridged, counted, harmless, latency, rate};
use crate::report::compare::{Change, Comparison, Figure, Judgement, Pair, Shift};

pub const SIDES: [&str; 2] = ["A", "B"];

pub fn describe_comparison(comparison: &Comparison) -> String {
    let mut parts: Vec<String> = comparison.pairs.iter().map(describe_pair).collect();
    for (name, sides) in SIDES.iter().zip(&comparison.unpaired) {
        parts.extend(sides.iter().map(|side| {
            let wrong = side.cases.iter().filter(|case| case.verdict.went_wrong()).count();
            let (platform, cases) = (harmless(&side.platform), counted(side.cases.len(), "case"));
            format!("Only {name} has {}: {cases}, of which {wrong} went wrong\n", style(platform).bold())
        }));
    }
    parts.join("\n")
}

fn describe_pair(pair: &Pair) -> String {
    let [first, second] = pair.platforms.each_ref().map(|platform| style(harmless(platform)).bold());
    let title = match pair.platforms[0] == pair.platforms[1] {
        true => format!("A and B on {first}\n"),
        false => format!("A on {first}, B on {second}\n"),
    };
    let mut shifts: Vec<&Shift> = pair.shifts.iter().collect();
    shifts.sort_by_key(|shift| {
        (shift.judgement != Judgement::Regressed, shift.judgement != Judgement::Doubtful)
    });
    let changes = pair.changes.iter().map(describe_change).collect();
    let shifts = shifts.into_iter().map(describe_shift).collect();
    let end = [compared_steps::timing(pair), shifts, compared_steps::caveats(pair) + &totals(pair)];
    let parts = [title, changes].into_iter().chain(compared_steps::changes(pair)).chain(end);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn describe_change(change: &Change) -> String {
    let [before, after] = change.results.map(|result| match result {
        Some(result) => colour(result.verdict).bold().apply_to(result.verdict.name()),
        None => style("absent").dim(),
    });
    let mut text = format!("{before} → {after}  {}\n", harmless(change.id));
    for (side, result) in SIDES.iter().zip(change.results) {
        let lines = result.map(|result| abridged(&result.message, 2)).unwrap_or_default();
        text.extend(lines.iter().map(|line| format!("{INDENT}{} {line}\n", style(format!("{side}:")).dim())));
    }
    text
}

fn describe_shift(shift: &Shift) -> String {
    let label = match shift.judgement {
        Judgement::Regressed => style(" WORSE").red(),
        Judgement::Doubtful => style("unsure").yellow(),
        Judgement::Improved | Judgement::Steady => style("better").green(),
    };
    let noise = match shift.is_clear {
        Some(true) => "",
        Some(false) => ", within the noise",
        None => ", too little measured to know the noise",
    };
    let [before, after] = shift.figures.each_ref().map(figure);
    format!(
        "{} {}\n{INDENT}{}  {}{before} → {after}: {:+.1}%{noise}{}\n",
        label.bold(),
        harmless(shift.id),
        style(harmless(shift.name)).cyan(),
        if shift.figures[0].metric.durations.is_some() { "p50 " } else { "" },
        shift.change * 100.0,
        if shift.params_differ { ", with other params" } else { "" },
    )
}

/// `12.4 GB/s ±1.5%`.
fn figure(figure: &Figure) -> String {
    let value =
        figure.metric.durations.as_ref().map_or_else(|| rate(figure.metric), |all| latency(all.p50_ns));
    match figure.noise.filter(|_| figure.value > 0.0) {
        Some(noise) => format!("{value} {}", style(format!("±{:.1}%", noise / figure.value * 100.0)).dim()),
        None => value,
    }
}

fn totals(pair: &Pair) -> String {
    let compared = match pair.steps.compared.len() {
        0 => counted(pair.common, "case"),
        steps => format!("{} and {}", counted(pair.common, "case"), counted(steps, "step")),
    };
    let mut text = format!("{} in both: {}", style(compared).bold(), counted(pair.change_count(), "change"));
    for (count, what) in [(pair.skipped, "skipped on one side"), (pair.added, "new in B")] {
        if count > 0 {
            text += &format!(", {count} {what}");
        }
    }
    if pair.is_differential {
        text += "; metrics are not compared across back ends";
    } else if pair.metrics > 0 {
        text +=
            &format!("; {}: {}", counted(pair.metrics, "metric"), counted(pair.regressions(), "regression"));
    }
    text + "\n"
}
