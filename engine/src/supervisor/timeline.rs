//! The board's traced steps to timelines, with each range's two ends joined.

use std::sync::atomic::Ordering::Relaxed;

use crate::api::Function;
use crate::board::{Board, ThreadTrace, TracedStep};
use crate::os;
use crate::outcome::{Slice, SliceKind, Timeline};
use crate::program::{Case, Program};

/// How many steps each thread keeps, so that a run's timeline stays one that Perfetto opens at once.
pub fn steps_per_thread(program: &Program, cases: usize) -> u32 {
    const IN_A_RUN: usize = 200_000;
    const FEWEST: usize = 16;
    let threads = 1 + program.groups.iter().map(|group| group.count as usize).sum::<usize>();
    (IN_A_RUN / cases / threads).max(FEWEST) as u32
}

/// For a case whose processes have all ended.
pub fn read(case: &Case, board: &Board) -> Vec<Timeline> {
    let ended = os::now();
    let timelines = board.processes().filter_map(|process| {
        let pid = process.pid()?;
        let threads = (0..process.threads.len() as u32).filter_map(|slot| {
            let slices = slices(case, &process.trace(slot), ended);
            (!slices.is_empty()).then(|| (board.role(slot).name(&case.program), slices))
        });
        Some(Timeline { pid, threads: threads.collect() })
    });
    timelines.collect()
}

fn slices(case: &Case, trace: &ThreadTrace, ended: u64) -> Vec<Slice> {
    let (first, lost, last) = trace.kept();
    let Some(resumed) = last.first().map(|step| step.start.load(Relaxed)) else {
        return stretch(case, &first, ended);
    };
    let paused = first.iter().map(|step| step.end.load(Relaxed)).max().unwrap_or(resumed);
    let name = format!("{lost} steps left out");
    let gap = Slice {
        name,
        kind: SliceKind::Gap,
        start: paused,
        end: resumed.max(paused),
        location: None,
        is_unfinished: false,
    };
    // A range that was open at the gap is cut there, which says nothing about how it ended.
    let before =
        stretch(case, &first, paused).into_iter().map(|slice| Slice { is_unfinished: false, ..slice });
    before.chain([gap]).chain(stretch(case, &last, ended)).collect()
}

/// Steps with none missing between them. What has not ended by the last is cut at `cut`.
fn stretch(case: &Case, steps: &[&TracedStep], cut: u64) -> Vec<Slice> {
    let program = &case.program;
    let (mut slices, mut open_ranges) = (Vec::<Slice>::new(), Vec::<usize>::new());
    for step in steps {
        let (start, end) = (step.start.load(Relaxed), step.end.load(Relaxed));
        let Some(site) = program.sites.get(step.site.load(Relaxed) as usize).filter(|_| start != 0) else {
            continue;
        };
        let (name, kind, end) = match site.function {
            Some(Function::RangePop) => {
                if let Some(range) = open_ranges.pop() {
                    (slices[range].end, slices[range].is_unfinished) = (end.max(start), false);
                }
                continue;
            }
            Some(Function::RangePush) => {
                open_ranges.push(slices.len());
                (step.label(), SliceKind::Range, 0)
            }
            Some(Function::Mark) => (step.label(), SliceKind::Mark, start),
            _ => match site.callee(program) {
                Some(function) => (function, SliceKind::Call, end),
                None => (program.texts[site.op as usize].clone(), SliceKind::Step, end),
            },
        };
        let (location, is_unfinished) = (Some(case.sources.location(site.span)), end == 0);
        slices.push(Slice {
            name,
            kind,
            start,
            end: if is_unfinished { cut } else { end }.max(start),
            location,
            is_unfinished,
        });
    }
    slices
}
