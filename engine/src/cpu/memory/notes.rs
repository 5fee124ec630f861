//! What the runtime has been told of an allocation, and can be asked for again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock};

use crate::api::types::Context;
use crate::cpu::observer;
use crate::outcome::Occasion;

#[derive(Default)]
pub struct Notes {
    /// That which it was allocated in, unless that is a primary one.
    pub context: OnceLock<Context>,
    pub serial: Serial,
    /// Those that it was allocated or registered with.
    pub flags: AtomicU32,
    /// Whether every synchronous copy or fill that touches it blocks, once that has been set.
    pub is_synchronous: Mutex<Option<bool>>,
    pub advice: Mutex<AdviceByPage>,
    pub history: History,
}

/// The steps that made and freed an allocation. It has no lock, since the handler of a crash reads it.
pub struct History {
    pub allocated: Option<Occasion>,
    /// The site plus one, or zero.
    freed: AtomicU32,
}

/// That of an allocation which the current step makes.
impl Default for History {
    fn default() -> Self {
        Self { allocated: observer::occasion(), freed: 0.into() }
    }
}

impl History {
    pub fn note_free(&self) {
        self.freed.store(observer::occasion().map_or(0, |step| step.site + 1), Relaxed);
    }

    /// The site of the latest.
    pub fn freed(&self) -> Option<u32> {
        self.freed.load(Relaxed).checked_sub(1)
    }
}

/// No two are the same.
#[derive(Clone, Copy)]
pub struct Serial(pub u64);

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Each place is a device's index, or the one that stands for the host.
#[derive(Clone, Default)]
pub struct Advice {
    pub is_read_mostly: bool,
    pub preferred: Option<i32>,
    pub last_prefetch: Option<i32>,
    pub accessed_by: BTreeSet<i32>,
}

/// Each entry holds from its page up to the next entry's.
#[derive(Default)]
pub struct AdviceByPage(BTreeMap<usize, Advice>);

impl AdviceByPage {
    pub fn change(&mut self, pages: Range<usize>, change: impl Fn(&mut Advice)) {
        for edge in [pages.start, pages.end] {
            self.0.insert(edge, self.at(edge));
        }
        self.0.range_mut(pages).for_each(|(_, advice)| change(advice));
    }

    /// What holds for all of these pages.
    pub fn common(&self, pages: Range<usize>) -> Advice {
        self.0.range(pages.clone()).fold(self.at(pages.start), |all, (_, one)| Advice {
            is_read_mostly: all.is_read_mostly && one.is_read_mostly,
            preferred: all.preferred.filter(|_| all.preferred == one.preferred),
            last_prefetch: all.last_prefetch.filter(|_| all.last_prefetch == one.last_prefetch),
            accessed_by: &all.accessed_by & &one.accessed_by,
        })
    }

    fn at(&self, page: usize) -> Advice {
        self.0.range(..=page).next_back().map(|(_, advice)| advice.clone()).unwrap_or_default()
    }
}
