//! The page of `--html`: plots of each campaign over time, and each finding with its scenario. It has no script.

use quick_xml::escape::escape;

use super::report::{Campaign, Class, Finding, FuzzReport, Sample};
use super::summary;
use crate::outcome::counted;
use crate::report::PAGE_STYLE;

/// A plot's area, above the labels of its time axis.
const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 100.0;

type Figure = fn(&Sample) -> usize;

const PLOTS: [(&str, Figure); 4] = [
    ("Functions", |sample| sample.functions),
    ("Statuses of functions", |sample| sample.statuses),
    ("Pairs of function and state", |sample| sample.pairs),
    ("Findings", |sample| sample.findings),
];

pub fn html(report: &FuzzReport) -> String {
    let title = counted(report.findings.len(), "finding");
    let tone = report.findings.iter().find(|it| it.known_reason.is_none()).map_or("pass", tone);
    let campaigns: String = report.campaigns.iter().map(campaign).collect();
    let findings: String = report.findings.iter().map(finding).collect();
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>fuzz: {title}</title>
<style>{PAGE_STYLE}{}</style>
<h1 class="{tone}">{title}</h1>
{campaigns}{findings}</html>
"#,
        include_str!("page.css")
    )
}

fn campaign(campaign: &Campaign) -> String {
    let plots: String = PLOTS.iter().map(|&(title, figure)| plot(title, &campaign.samples, figure)).collect();
    let lines: String =
        summary::details(campaign).iter().map(|line| format!("<p>{}</p>\n", escape(line))).collect();
    let (title, totals) = (summary::of_campaign(campaign), summary::of_totals(campaign.totals()));
    format!("<h2>{}</h2>\n<p>{totals}</p>\n{lines}<div class=\"plots\">\n{plots}</div>\n", escape(&title))
}

/// The figures only grow, so the last sample sets both scales.
fn plot(title: &str, samples: &[Sample], figure: Figure) -> String {
    let last = samples.last().copied().unwrap_or_default();
    let (seconds, most) = (last.seconds, figure(&last));
    let point = |sample: &Sample| {
        let (x, y) =
            (sample.seconds / seconds.max(f64::MIN_POSITIVE), figure(sample) as f64 / most.max(1) as f64);
        format!("{:.1},{:.1}", x * WIDTH, (1.0 - y) * HEIGHT)
    };
    let (points, below) = (Vec::from_iter(samples.iter().map(point)).join(" "), HEIGHT + 14.0);
    format!(
        r#"<figure><figcaption>{title} <b>{most}</b></figcaption>
<svg viewBox="-2 -6 {} {}" role="img" aria-label="{title} over time">
<line x1="0" x2="{WIDTH}" y1="{HEIGHT}" y2="{HEIGHT}"/><polyline points="{points}"/>
<text y="{below}">0s</text><text x="{WIDTH}" y="{below}" text-anchor="end">{seconds:.0}s</text>
</svg></figure>
"#,
        WIDTH + 4.0,
        below + 10.0
    )
}

fn finding(finding: &Finding) -> String {
    let Finding { name, runtime, scenario, .. } = finding;
    let remark =
        finding.known_reason.as_ref().map_or(finding.message.clone(), |reason| format!("known: {reason}"));
    let [name, runtime, remark, body] = [name, runtime, &remark, scenario].map(escape);
    format!(
        "<details class=\"{}\"><summary><b>{name}</b> on {runtime}<small>{remark}</small></summary><pre>{body}</pre></details>\n",
        tone(finding)
    )
}

fn tone(finding: &Finding) -> &'static str {
    match finding.class {
        _ if finding.known_reason.is_some() => "known_failure",
        Class::Crash => "crash",
        Class::Hang => "hang",
        class if class.is_grave() => "fail",
        _ => "differing",
    }
}
