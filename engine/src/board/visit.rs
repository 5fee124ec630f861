//! Which of the steps that judge something have run. Every thread and process shares one record for each site.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::program::judging::Visit;

#[repr(C)]
pub struct SiteVisit {
    reached: AtomicBool,
    entered: AtomicBool,
    queued_callbacks: AtomicU64,
    begun_callbacks: AtomicU64,
}

/// Only the first time writes, so that threads in one loop do not fight over the cache line.
#[inline(always)]
fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

impl SiteVisit {
    #[inline(always)]
    pub fn reach(&self) {
        raise(&self.reached);
    }

    /// A step that is entered counts as reached too.
    #[inline(always)]
    pub fn enter(&self) {
        raise(&self.entered);
    }

    pub fn queue_callback(&self) {
        self.enter();
        self.queued_callbacks.fetch_add(1, Relaxed);
    }

    pub fn begin_callback(&self) {
        self.begun_callbacks.fetch_add(1, Relaxed);
    }

    pub fn read(&self) -> Visit {
        let was_entered = self.entered.load(Relaxed);
        Visit {
            was_reached: was_entered || self.reached.load(Relaxed),
            was_entered,
            // A graph runs one callback many times.
            waiting_callbacks: self
                .queued_callbacks
                .load(Relaxed)
                .saturating_sub(self.begun_callbacks.load(Relaxed)),
        }
    }
}
