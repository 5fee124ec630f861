//! What the processor refused to do, and the margins of pages that make it refuse.

/// The cause of a crash that the crashing thread's own instruction brought about.
#[derive(Clone, Copy)]
pub enum Fault {
    /// Each is absent where the system does not say.
    Access {
        address: Option<usize>,
        is_write: Option<bool>,
    },
    StackOverflow,
    /// It was not about memory.
    Instruction,
}

/// What lies around some [`Pages`](super::Pages).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Margin {
    /// Addresses that nothing can touch. On Linux they cost the process one more mapping.
    Guard,
    /// One more page after them, which is harmless to touch.
    SparePage,
}
