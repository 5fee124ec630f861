//! A worker under `--debug`: the stops that it makes for the debugger, and the table of its threads.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use super::job::Job;
use crate::board::{Board, Failure, FailureKind};
use crate::os;
use crate::program::{Debugging, Program};
use crate::span::Location;

/// The line to stop before, if the step is on one or a `use` on one has brought it in.
pub fn break_at<'a>(debugging: &'a Debugging, program: &Program, site: u32) -> Option<&'a Location> {
    places(debugging, program, site).find(|place| debugging.breaks.contains(place))
}

/// The step's own, and then that of each `use` that has brought it in.
fn places<'a>(debugging: &'a Debugging, program: &Program, site: u32) -> impl Iterator<Item = &'a Location> {
    let sites = std::iter::successors(Some(site), |&site| program.sites.get(site as usize)?.used_at);
    sites.filter_map(|site| debugging.place(site))
}

pub fn stop_before(debugging: &Debugging, program: &Program, site: u32) {
    if let Some(place) = break_at(debugging, program, site) {
        stop(format_args!("Stopped before {place}: {}", debugging.text_at(place)));
    }
}

pub fn stop_at_failure(debugging: &Debugging, failure: &Failure) {
    let place = failure.site.and_then(|site| debugging.place(site));
    if let Some(place) = place.filter(|_| failure.kind != FailureKind::Skip) {
        stop(format_args!("Stopped at the failure of {place}: {}", failure.message));
    }
}

/// A debugger follows only the case's first process, unless its user has said otherwise.
fn stop(reason: std::fmt::Arguments) {
    if os::is_traced() {
        let _ = writeln!(io::stderr(), "\n{reason}");
        os::stop_in_debugger();
    }
}

/// Reads gdb's `info threads` from standard input, and prints where each of the scenario's threads is.
pub fn show_threads(arguments: &[OsString]) -> ExitCode {
    let shown = Job::receive(arguments).and_then(|(job, board, _)| {
        let listing = io::read_to_string(io::stdin())?;
        io::stdout().write_all(table(&job, &board, &listing).as_bytes())
    });
    if let Err(error) = &shown {
        eprintln!("cannot show the scenario's threads: {error}");
    }
    if shown.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn table(job: &Job, board: &Board, listing: &str) -> String {
    let row = |line: &str| {
        // Such as `* 2    Thread 0x7f… (LWP 123) "name" frame`, or `* 1    process 123 "name" frame`.
        let (is_current, number) = (line.starts_with('*'), line.get(1..)?.split_whitespace().next()?);
        let (_, from_id) = line.split_once("LWP ").or(line.split_once("process "))?;
        let os_id = from_id.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
        let (area, slot) = board.processes().find_map(|area| Some((area, area.slot_of(os_id)?)))?;
        let thread = &area.threads[slot as usize];
        let site = thread.position().map(|position| position.site);
        let (debugging, none) = (job.debugging.as_ref()?, || "-".to_owned());
        let place = site.and_then(|site| debugging.place(site));
        Some([
            format!("{} {number}", if is_current { '*' } else { ' ' }),
            board.role(slot).name(&job.program),
            site.map_or_else(none, |site| {
                Vec::from_iter(places(debugging, &job.program, site).map(Location::to_string))
                    .join(", used at ")
            }),
            site.and(thread.pass()).map_or_else(none, |pass| pass.to_string()),
            place.map_or_else(none, |place| debugging.text_at(place).to_owned()),
        ])
    };
    let header = ["  Id", "thread", "line", "pass", "step"].map(str::to_owned);
    let rows = Vec::from_iter([header].into_iter().chain(listing.lines().filter_map(row)));
    let widths: [usize; 5] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; 5]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().replace(char::is_control, " ") + "\n"
    };
    rows.iter().map(line).collect()
}
