//! Where each thread is.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Duration;

use super::{Duties, StopMark};
use crate::program::{Body, Program, Site};

/// Whose a thread slot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Role {
    Main,
    Member { group: u32, index: u32 },
    Callback,
    ExitHandler,
}

impl Role {
    /// Such as `main`, `lane[3]` or `callback`. A group's only thread has no index.
    pub fn name(self, program: &Program) -> String {
        match self {
            Self::Main => "main".to_owned(),
            Self::Member { group, index } => match &program.groups[group as usize] {
                group if group.count == 1 => group.name.clone(),
                group => format!("{}[{index}]", group.name),
            },
            Self::Callback => "callback".to_owned(),
            Self::ExitHandler => "exit handler".to_owned(),
        }
    }

    /// Callbacks and exit handlers have none of their own.
    pub fn body(self, program: &Program) -> Option<&Body> {
        match self {
            Self::Main => Some(&program.main),
            Self::Member { group, .. } => Some(&program.groups[group as usize].body),
            Self::Callback | Self::ExitHandler => None,
        }
    }

    /// The longest that its call at this site may take.
    ///
    /// A callback has the limit of the thread that queued it. An exit handler's calls are the main thread's.
    pub fn stall(self, program: &Program, site: &Site) -> Option<Duration> {
        let of_author =
            site.group.map_or(program.main.stall, |group| program.groups[group as usize].body.stall);
        match self {
            _ if !site.is_under_stall() => None,
            Self::Main => program.main.stall,
            Self::Member { .. } | Self::Callback => of_author,
            Self::ExitHandler => program.main.stall.or(of_author),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadState {
    NotStarted,
    Running,
    Ended,
}

/// A step that a thread has begun. Two equal positions are the same visit to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub site: u32,
    /// Counts the thread's steps, and wraps.
    pub sequence: u32,
}

/// Written by one thread at a time.
#[derive(Default)]
#[repr(C, align(128))]
pub struct ThreadSlot {
    /// The sequence number in the high half. The low half is the site plus one, or zero outside any step.
    position: AtomicU64,
    /// The pass plus one, or zero outside any loop.
    pass: AtomicU64,
    state: AtomicU32,
    os_id: AtomicU32,
    pub mark: StopMark,
    pub duties: Duties,
}

impl ThreadSlot {
    pub fn state(&self) -> ThreadState {
        match self.state.load(Acquire) {
            0 => ThreadState::NotStarted,
            1 => ThreadState::Running,
            _ => ThreadState::Ended,
        }
    }

    pub fn os_id(&self) -> u32 {
        self.os_id.load(Relaxed)
    }

    /// An ended thread keeps its last. The main thread has none once it is in `exit`.
    pub fn position(&self) -> Option<Position> {
        let word = self.position.load(Relaxed);
        Some(Position { site: (word as u32).checked_sub(1)?, sequence: (word >> 32) as u32 })
    }

    /// The index of the innermost loop.
    #[inline]
    pub fn pass(&self) -> Option<u64> {
        self.pass.load(Relaxed).checked_sub(1)
    }

    /// Takes the slot for a thread, unless another is running in it.
    pub fn claim(&self, os_id: u32) -> bool {
        let running = ThreadState::Running as u32;
        let is_free = self.state.try_update(Acquire, Relaxed, |state| (state != running).then_some(running));
        if is_free.is_ok() {
            self.leave_steps();
            self.set_pass(None);
            self.mark.set(None);
            self.duties.reset();
            self.os_id.store(os_id, Relaxed);
        }
        is_free.is_ok()
    }

    pub fn end(&self) {
        self.state.store(ThreadState::Ended as u32, Release);
    }

    #[inline(always)]
    pub fn enter(&self, site: u32) {
        self.advance(u64::from(site) + 1);
    }

    pub fn leave_steps(&self) {
        self.advance(0);
    }

    #[inline(always)]
    pub fn set_pass(&self, pass: Option<u64>) {
        self.pass.store(pass.map_or(0, |pass| pass + 1), Relaxed);
    }

    #[inline(always)]
    fn advance(&self, low_half: u64) {
        let last_of_sequence = self.position.load(Relaxed) | u64::from(u32::MAX);
        self.position.store(last_of_sequence.wrapping_add(1 + low_half), Relaxed);
    }
}
