//! What one process's threads did, and when. Times are nanoseconds on the machine's monotonic clock.

use crate::span::Location;

#[derive(Debug)]
pub struct Timeline {
    pub pid: u32,
    /// Each thread's name, with its slices in the order that they started.
    pub threads: Vec<(String, Vec<Slice>)>,
}

#[derive(Debug)]
pub struct Slice {
    pub name: String,
    pub kind: SliceKind,
    pub start: u64,
    pub end: u64,
    pub location: Option<Location>,
    /// It was still going when the process ended.
    pub is_unfinished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceKind {
    Call,
    /// One that the engine takes itself, such as a barrier.
    Step,
    Range,
    Mark,
    /// Stands for steps that were not kept.
    Gap,
}
