//! What a result says of thread faults: those that never fired, and the runtime's threads that were stopped.

use std::time::Duration;

use crate::board::Board;
use crate::os;
use crate::outcome::{CaseResult, ThreadState, Verdict};
use crate::program::Case;

pub fn describe(case: &Case, board: &Board, result: &mut CaseResult) {
    if !matches!(result.verdict, Verdict::Skip | Verdict::NotRun) {
        for note in unfired(case, board) {
            if !result.notes.contains(&note) {
                result.notes.push(note);
            }
        }
    }
    if !result.threads.is_empty() {
        result.threads.extend(stopped_runtime_threads(case, board));
    }
}

fn unfired(case: &Case, board: &Board) -> impl Iterator<Item = String> {
    let program = &case.program;
    let failed = board.failure().and_then(|failure| program.sites.get(failure.site? as usize));
    let planned = program.fault_plan.sites.iter().zip(board.planned_faults());
    let sites =
        planned.filter(|(_, fault)| !fault.has_fired()).map(|(&site, _)| &program.sites[site as usize]);
    // The message speaks of the step that failed.
    sites.filter(move |site| failed.is_none_or(|failed| failed.span != site.span)).map(|site| {
        let (place, op) = (case.sources.location(site.span), &program.texts[site.op as usize]);
        let used_at = site.used_at.map(|used_at| case.sources.location(program.sites[used_at as usize].span));
        let used_at = used_at.map(|place| format!(" (in a routine used at {place})"));
        format!("{place}: this `{op}` never fired{}", used_at.unwrap_or_default())
    })
}

fn stopped_runtime_threads(case: &Case, board: &Board) -> impl Iterator<Item = ThreadState> {
    let records =
        board.processes().flat_map(|area| area.stopped_threads.iter().map(move |record| (area, record)));
    records.filter_map(|(area, record)| {
        let (stopped, (name, index)) = (record.mark.get()?, record.name());
        Some(ThreadState {
            process: (board.process_count() > 1).then(|| area.name(&case.program)),
            group: case.program.texts.get(name as usize)?.clone(),
            index,
            stopped: Some(stopped),
            seconds: Duration::from_nanos(os::now().saturating_sub(record.since())).as_secs_f64(),
            ..ThreadState::default()
        })
    })
}
