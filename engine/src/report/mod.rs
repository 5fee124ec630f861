//! One stream of events, turned into terminal output and report files.
//!
//! Nothing here judges a case or knows how one is run.

pub mod compare;
mod file;
mod github;
mod html;
mod journal;
pub mod json;
mod junit;
mod merge;
mod outputs;
mod platform;
mod terminal;
mod trace;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use crossbeam::channel::Receiver;

use crate::outcome::{CaseHeading, Event, Events, Invocation, Summary, Verdict};
pub use file::check_writable;
use file::{Contents, Files};
pub use html::PAGE_STYLE;
pub use merge::merge;
pub use outputs::{Options, is_same_file};
use terminal::Terminal;
pub use terminal::{describe_comparison, harmless, plain_description, unmatched_entries, warning_lines};
use trace::Trace;

/// Few, since each may hold a case's output: slow reports hold the run back instead of filling memory.
const QUEUED_EVENTS: usize = 8;

/// Writes a file so that it is whole at every moment.
pub fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    file::Target::open(path)?.write(|out| out.write_all(text.as_bytes()))
}

/// Calls `run`, and reports the events that it sends. If a report cannot be written, nothing runs.
pub fn during(
    options: &Options,
    invocation: &Invocation,
    headings: &[CaseHeading],
    run: impl FnOnce(Events),
) -> Summary {
    if let Err(fault) = options.check_writable() {
        return failed(&fault);
    }
    let trace =
        match options.trace.as_deref().map(|path| Trace::create(path, invocation, headings)).transpose() {
            Ok(trace) => trace,
            Err(fault) => return failed(&fault),
        };
    let files = match Files::create(options.files(), invocation, headings) {
        Ok(files) => files,
        Err(fault) => return failed(&fault),
    };
    let _paused = options.pause_commands();
    let terminal = Terminal::new(invocation, headings, options);
    let (events, received) = crossbeam::channel::bounded(QUEUED_EVENTS);
    std::thread::scope(|scope| {
        let report = || consume(received, headings.len(), terminal, files, trace);
        let reporter = match std::thread::Builder::new().spawn_scoped(scope, report) {
            Ok(reporter) => reporter,
            Err(fault) => return failed(&format!("cannot start threads: {fault}")),
        };
        run(events);
        let mut summary =
            reporter.join().unwrap_or_else(|_| failed(&"the reports panicked, which is a bug in the runner"));
        summary.has_warnings |= invocation.has_warnings();
        summary
    })
}

/// Writes and shows a merged report. Returns whether every file could be written.
pub fn publish(options: &Options, report: &json::Report) -> bool {
    if let Err(fault) = options.check_writable() {
        complain(&fault);
        return false;
    }
    let contents = Contents::merged(&report.invocations, &report.summary, &report.cases);
    let _paused = options.pause_commands();
    let faults: Vec<_> = options.files().filter_map(|file| file::write_once(file, &contents).err()).collect();
    terminal::show_merged(report);
    faults.iter().inspect(complain).count() == 0
}

fn consume(
    events: Receiver<Event>,
    cases: usize,
    mut terminal: Terminal,
    mut files: Files,
    mut trace: Option<Trace>,
) -> Summary {
    let mut summary = Summary::default();
    for event in events {
        // The journal comes first, since the terminal may block.
        match &event {
            Event::Finished { case, result } => {
                *summary.tally.entry(result.verdict).or_default() += 1;
                summary.has_warnings |= !result.warnings.is_empty();
                files.record(*case, result);
                trace.iter_mut().for_each(|trace| trace.add_warnings(&result.warnings));
            }
            Event::Timeline { case, timeline } => {
                trace.iter_mut().for_each(|trace| trace.add(*case, timeline))
            }
            Event::Interrupted(_) => summary.interrupted = true,
            Event::Notice(_)
            | Event::Started { .. }
            | Event::Worker { .. }
            | Event::Output { .. }
            | Event::Rates { .. } => {}
        }
        terminal.show(&event);
    }
    let unfinished = cases - summary.tally.values().sum::<usize>();
    if unfinished > 0 {
        *summary.tally.entry(Verdict::NotRun).or_default() += unfinished;
    }
    let mut faults = files.finish(&summary.tally);
    if let Some(trace) = trace {
        trace.shortfall().into_iter().for_each(|notice| terminal.show(&Event::Notice(notice)));
        faults.extend(trace.finish().err());
    }
    terminal.finish(&summary.tally);
    faults.iter().for_each(complain);
    summary.report_failed = !faults.is_empty();
    summary
}

fn failed(fault: &impl Display) -> Summary {
    complain(fault);
    Summary { report_failed: true, ..Summary::default() }
}

fn complain(fault: &impl Display) {
    // With stderr closed too, the exit code still tells.
    let _ = writeln!(std::io::stderr(), "error: {fault}");
}
