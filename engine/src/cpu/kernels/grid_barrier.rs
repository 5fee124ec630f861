//! Where the blocks of a cooperative launch wait for each other.

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::cpu::result::Result;
use crate::os::Futex;

pub struct GridBarrier {
    blocks: Mutex<Blocks>,
    /// Counts the times that it has opened.
    round: Futex,
}

struct Blocks {
    running: usize,
    waiting: usize,
    /// The first fault, after which no block waits.
    outcome: Result,
}

impl GridBarrier {
    pub fn new(blocks: usize) -> Self {
        Self {
            blocks: Mutex::new(Blocks { running: blocks, waiting: 0, outcome: Ok(()) }),
            round: Futex::default(),
        }
    }

    /// Waits for every block that is still running.
    pub fn wait(&self) -> Result {
        let round = self.round.word.load(Acquire);
        self.change(|blocks| blocks.waiting += 1);
        while self.round.word.load(Acquire) == round {
            self.round.wait(round, None);
        }
        self.outcome()
    }

    /// A block has ended.
    pub fn leave(&self, outcome: Result) {
        self.change(|blocks| {
            blocks.running -= 1;
            blocks.outcome = blocks.outcome.and(outcome);
        });
    }

    pub fn outcome(&self) -> Result {
        self.lock().outcome
    }

    fn change(&self, change: impl FnOnce(&mut Blocks)) {
        let mut blocks = self.lock();
        change(&mut blocks);
        if blocks.waiting == blocks.running || blocks.outcome.is_err() {
            blocks.waiting = 0;
            self.round.word.fetch_add(1, Release);
            self.round.wake();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Blocks> {
        self.blocks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
