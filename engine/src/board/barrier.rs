//! A reusable barrier that knows when it can never open.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use super::{Aborted, Word};
use crate::program::Barrier;

#[repr(C)]
pub struct BarrierState {
    /// A [`Tally`]. One word holds it all, so a waiter never sees a departure without the opening before it.
    tally: AtomicU64,
    /// Moves on whenever a sleeping waiter should look again.
    pub(super) changes: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Passed,
    /// Too few members are left for it ever to open.
    Deserted,
}

#[derive(Clone, Copy)]
struct Tally {
    generation: u32,
    departed: u16,
    arrived: u16,
}

const _: () = assert!(crate::limits::THREADS < u16::MAX as u32);

impl Tally {
    fn unpack(word: u64) -> Self {
        Self { generation: (word >> 32) as u32, departed: (word >> 16) as u16, arrived: word as u16 }
    }

    fn pack(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.departed) << 16 | u64::from(self.arrived)
    }

    fn is_deserted(self, barrier: &Barrier) -> bool {
        barrier.members.saturating_sub(self.departed.into()) < barrier.parties
    }

    fn after_arrival(self, barrier: &Barrier) -> Self {
        if self.is_deserted(barrier) {
            self
        } else if u32::from(self.arrived) + 1 >= barrier.parties {
            Self { generation: self.generation.wrapping_add(1), arrived: 0, ..self }
        } else {
            Self { arrived: self.arrived + 1, ..self }
        }
    }
}

impl BarrierState {
    /// Counts an arrival, and gives the generation that it belongs to. None if the barrier is deserted.
    pub fn arrive(&self, barrier: &Barrier) -> Option<u32> {
        let before = self.update(|tally| tally.after_arrival(barrier));
        if before.after_arrival(barrier).generation != before.generation {
            self.announce(barrier);
        }
        (!before.is_deserted(barrier)).then_some(before.generation)
    }

    /// Takes an arrival back, unless the barrier has opened since.
    pub fn withdraw(&self, generation: u32) {
        self.update(|tally| Tally {
            arrived: tally.arrived - u16::from(tally.generation == generation),
            ..tally
        });
    }

    pub fn wait(&self, barrier: &Barrier, generation: u32) -> Result<Arrival, Aborted> {
        loop {
            let seen = self.changes.value();
            let tally = Tally::unpack(self.tally.load(SeqCst));
            if tally.generation != generation {
                return Ok(Arrival::Passed);
            }
            if tally.is_deserted(barrier) {
                return Ok(Arrival::Deserted);
            }
            if !barrier.spin {
                self.changes.wait_until(|changes| changes != seen)?;
            } else if self.changes.is_aborted() {
                return Err(Aborted);
            }
        }
    }

    /// A member will not arrive again.
    pub fn leave(&self, barrier: &Barrier) {
        // It wraps only where the members are not counted.
        let leave = |tally: Tally| Tally { departed: tally.departed.wrapping_add(1), ..tally };
        let tally = leave(self.update(leave));
        if tally.arrived > 0 && tally.is_deserted(barrier) {
            self.announce(barrier);
        }
    }

    /// Undoes a [`Self::leave`].
    pub fn rejoin(&self) {
        self.update(|tally| Tally { departed: tally.departed.wrapping_sub(1), ..tally });
    }

    /// Gives the tally as it was.
    fn update(&self, change: impl Fn(Tally) -> Tally) -> Tally {
        Tally::unpack(self.tally.update(SeqCst, SeqCst, |word| change(Tally::unpack(word)).pack()))
    }

    fn announce(&self, barrier: &Barrier) {
        if !barrier.spin {
            self.changes.update(|changes| changes + 1);
            self.changes.wake();
        }
    }
}
