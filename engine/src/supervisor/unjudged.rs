//! The warnings of a run that passed: what it was meant to judge, and did not.

use std::collections::HashSet;

use super::threads::Sighting;
use crate::board::{Board, Role, ThreadState};
use crate::program::judging::{Judging, Setting};
use crate::program::{Case, Group, Step};
use crate::span::Diagnostic;

/// `threads` are those that were still there at the end.
pub fn warnings(case: &Case, board: &Board, threads: &[Sighting]) -> Vec<Diagnostic> {
    let (program, judging) = (&case.program, Judging::of(case));
    let visit = |site: u32| board.visits()[site as usize].read();
    if judging.is_idle(&|step| visit(step.site).was_entered) {
        return vec![judging.idle_warning()];
    }

    let mut warnings = judging.after_the_run(&program.main.steps, Setting::Thread, &visit);
    for (index, group) in (0..).zip(&program.groups) {
        let first = board.slots().member(index, 0) as usize;
        if board.processes().any(|process| process.threads[first].state() != ThreadState::NotStarted) {
            let setting = if group.detached { Setting::DetachedThread } else { Setting::Thread };
            warnings.extend(judging.after_the_run(&group.body.steps, setting, &visit));
        }
    }
    for body in board.processes().filter_map(|process| process.child(program)?.body.as_ref()) {
        warnings.extend(judging.after_the_run(&body.steps, Setting::Thread, &visit));
    }

    // A step that one thread or callback has judged may still have lain ahead of another.
    let running = threads.iter().filter(|thread| thread.state.stopped.is_none());
    let mut seen = HashSet::new();
    for (role, site) in running.filter_map(|thread| Some((thread.role, thread.site?))) {
        warnings.extend(match role {
            _ if !seen.insert(site) => None,
            Role::Member { group, .. }
                if let group @ Group { detached: true, .. } = &program.groups[group as usize] =>
            {
                judging.ahead_of(&group.body.steps, site, Setting::DetachedThread)
            }
            Role::Callback => {
                let steps = program.bodies().flat_map(|(_, body)| body.every_step());
                steps
                    .filter_map(Step::callback)
                    .find_map(|steps| judging.ahead_of(steps, site, Setting::Callback))
            }
            _ => None,
        });
    }
    warnings
}
