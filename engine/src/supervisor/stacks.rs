//! The native stacks of a process that has hung or crashed.

use super::stack_tool::{self, ENGINE_FRAMES};
use crate::board::{Board, ProcessArea};
use crate::os;
use crate::outcome::NativeStack;
use crate::program::Program;

/// Which results get them. Reading them takes time, which a command that runs many cases cannot always spare.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stacks {
    #[default]
    Hangs,
    Crashes,
    Both,
}

/// Threads with the same frames share one stack. The scenario's own come first.
pub fn of_case(board: &Board, program: &Program) -> Vec<NativeStack> {
    let mut stacks: Vec<(bool, NativeStack)> = Vec::new();
    for process in board.processes() {
        let Some(pid) = process.pid().filter(|&pid| os::children::descends_from_this_process(pid)) else {
            continue;
        };
        for (thread_id, frames) in stack_tool::read(pid) {
            let is_foreign = process.slot_of(thread_id).is_none();
            let name = thread_name(board, program, process, thread_id);
            match stacks.iter_mut().find(|(_, stack)| stack.frames == frames) {
                Some((_, stack)) => stack.threads.push(name),
                None => stacks.push((is_foreign, NativeStack { threads: vec![name], frames })),
            }
        }
    }
    stacks.sort_by_key(|(is_foreign, _)| *is_foreign);
    stacks.into_iter().map(|(_, stack)| stack).collect()
}

/// The crashed thread's, from the frame that took the signal. The process must have stopped in its handler.
pub fn of_crash(board: &Board, program: &Program, process: ProcessArea) -> Option<NativeStack> {
    let threads = stack_tool::read(process.pid()?);
    let (thread_id, frames) = threads.into_iter().find(|&(id, _)| Some(id) == process.crashed_thread())?;
    // The handler's frames are the engine's, and the system's return from a signal follows them.
    let handler = frames.iter().position(|frame| frame == ENGINE_FRAMES)?;
    let frames = frames.get(handler + 2..)?.to_vec();
    Some(NativeStack { threads: vec![thread_name(board, program, process, thread_id)], frames })
}

fn thread_name(board: &Board, program: &Program, process: ProcessArea, thread_id: u32) -> String {
    let own = process.slot_of(thread_id).map(|slot| board.role(slot).name(program));
    let name = own.unwrap_or_else(|| format!("runtime thread {thread_id}"));
    match process.pid().filter(|_| process.index() != 0) {
        Some(pid) => format!("{name} of PID {pid}"),
        None => name,
    }
}
