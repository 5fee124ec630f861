//! Which OS threads are the scenario's, and which a `new_threads` name stands for.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use super::faults::Suspension;
use super::groups::lock;
use super::thread::{Outcome, Thread};
use super::translate::Instructions;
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
}

impl Thread<'_> {
    /// Each of these groups' threads will call [`Self::enrol`], unless the case is aborted.
    pub fn expect_members(&self, groups: &[u32]) {
        let program = self.process.program;
        if program.fault_plan.tracks_threads {
            let count = groups.iter().map(|&group| program.groups[group as usize].count).sum();
            self.process.census.unborn.fetch_add(count, SeqCst);
        }
    }

    pub fn enrol(&self) -> Outcome {
        let census = &self.process.census;
        if self.process.program.fault_plan.tracks_threads {
            let handle = self.inspected(ThreadHandle::current())?;
            self.slot.duties.shielded(|| {
                lock(&census.members).insert(self.slot_number, handle);
                census.unborn.fetch_sub(1, SeqCst);
            });
        }
        Ok(())
    }

    pub fn wait_for_members(&self) -> Outcome {
        while self.process.census.unborn.load(SeqCst) != 0 {
            self.unless_aborted()?;
            std::thread::sleep(PAUSE);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn name_new_threads(&self, into: &ThreadSet, steps: Instructions) -> Outcome {
        let census = &self.process.census;
        let mut known: HashSet<_> = self.inspected(os::live_threads())?.into_iter().collect();
        self.run(steps)?;
        let mut threads = self.inspected(os::live_threads())?;
        self.wait_for_members()?;

        let mut register = census.register();
        known.extend(lock(&census.members).values());
        // A member whose slot has a newer thread by now has ended.
        let is_live = |thread: &ThreadHandle| !matches!(thread.has_ended(), Ok(true));
        threads.retain(|thread| !known.contains(thread) && is_live(thread));
        register.sets.retain(|_, set| set.iter().any(is_live));
        register.last_key += 1;
        let key = register.last_key;
        self.word(into.key).store(key, Relaxed);
        self.word(into.count).store(threads.len() as u64, Relaxed);
        register.sets.insert(key, threads);
        Ok(())
    }

    pub fn inspected<T>(&self, result: io::Result<T>) -> Outcome<T> {
        result.map_err(|error| self.stop(FailureKind::Error, format!("cannot inspect threads: {error}")))
    }
}
