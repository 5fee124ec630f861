//! Which OS threads are the scenario's, and which a `new_threads` name stands for.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use super::case::Case;
use super::lock::lock;
use super::suspension::Suspension;
use super::thread::{Outcome, Thread};
use crate::board::FailureKind;
use crate::os::{self, ThreadHandle};
use crate::program::ThreadSet;

pub const PAUSE: Duration = Duration::from_micros(50);

#[derive(Default)]
pub struct Census {
    /// The group threads that are being started, and are not among the members yet.
    unborn: AtomicU32,
    /// The latest thread in each slot. It is locked only under a shield, or by the holder of the register.
    members: Mutex<HashMap<u32, ThreadHandle>>,
    register: Mutex<Register>,
}

/// Only its holder stops threads, so its holder is never stopped.
#[derive(Default)]
pub struct Register {
    /// By key. A set is dropped once all of its threads have ended.
    pub sets: HashMap<u64, Vec<ThreadHandle>>,
    last_key: u64,
    pub suspended: HashMap<ThreadHandle, Suspension>,
}

impl Census {
    /// It polls, since a mutex wakes one waiter, and the others would sleep on if that one were stopped.
    pub fn register(&self) -> MutexGuard<'_, Register> {
        loop {
            match self.register.try_lock() {
                Ok(register) => return register,
                Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            }
        }
    }

    pub fn member(&self, slot: u32) -> Option<ThreadHandle> {
        lock(&self.members).get(&slot).copied()
    }

    /// After an abort, so that the process can exit.
    pub fn resume_all(&self, case: &Case) {
        if case.program.fault_plan.tracks_threads {
            self.register().suspended.drain().for_each(|(_, suspension)| suspension.resume(&case.area));
        }
    }

    /// Each of these groups' threads will call [`Self::enrol`], unless the case is aborted.
    pub fn expect_members(&self, thread: &Thread, groups: &[u32]) {
        let program = thread.program();
        if program.fault_plan.tracks_threads {
            let count = groups.iter().map(|&group| program.groups[group as usize].count).sum();
            self.unborn.fetch_add(count, SeqCst);
        }
    }

    pub fn enrol(&self, thread: &Thread) -> Outcome {
        if thread.program().fault_plan.tracks_threads {
            let handle = inspected(thread, ThreadHandle::current())?;
            thread.slot().duties.shielded(|| {
                lock(&self.members).insert(thread.slot_number(), handle);
                self.unborn.fetch_sub(1, SeqCst);
            });
        }
        Ok(())
    }

    pub fn wait_for_members(&self, thread: &Thread) -> Outcome {
        while self.unborn.load(SeqCst) != 0 {
            thread.unless_aborted()?;
            std::thread::sleep(PAUSE);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn name_new_threads(
        &self,
        thread: &Thread,
        into: &ThreadSet,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let mut known: HashSet<_> = inspected(thread, os::live_threads())?.into_iter().collect();
        run()?;
        let mut threads = inspected(thread, os::live_threads())?;
        self.wait_for_members(thread)?;

        let mut register = self.register();
        known.extend(lock(&self.members).values());
        // A member whose slot has a newer thread by now has ended.
        let is_live = |handle: &ThreadHandle| !matches!(handle.has_ended(), Ok(true));
        threads.retain(|handle| !known.contains(handle) && is_live(handle));
        register.sets.retain(|_, set| set.iter().any(is_live));
        register.last_key += 1;
        let key = register.last_key;
        thread.word(into.key).store(key, Relaxed);
        thread.word(into.count).store(threads.len() as u64, Relaxed);
        register.sets.insert(key, threads);
        Ok(())
    }
}

pub fn inspected<T>(thread: &Thread, result: io::Result<T>) -> Outcome<T> {
    result.map_err(|error| thread.stop(FailureKind::Error, format!("cannot inspect threads: {error}")))
}
