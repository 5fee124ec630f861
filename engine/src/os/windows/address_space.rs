//! The addresses that the `cpu` device has freed. They stay reserved, so they cannot pass for the host's own memory.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use windows_sys::Win32::System::Memory::{MEM_RELEASE, VirtualFree};

/// An eighth of what a process can address. Past it, the oldest go back to the system.
const MOST_BYTES: usize = 16 << 40;

static SPACE: RwLock<Space> = RwLock::new(Space { ends: BTreeMap::new(), starts: VecDeque::new(), bytes: 0 });

struct Space {
    /// By their starts.
    ends: BTreeMap<usize, usize>,
    /// Oldest first.
    starts: VecDeque<usize>,
    bytes: usize,
}

pub fn is_set_aside(address: usize) -> bool {
    let space = SPACE.read().unwrap_or_else(PoisonError::into_inner);
    space.ends.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
}

pub fn was_given_back(address: usize) -> bool {
    is_set_aside(address)
}

/// # Safety
/// The range must be one whole reservation, which nothing else will use or release.
pub(super) unsafe fn set_aside(range: Range<usize>) {
    let mut space = SPACE.write().unwrap_or_else(PoisonError::into_inner);
    space.bytes += range.len();
    space.ends.insert(range.start, range.end);
    space.starts.push_back(range.start);
    while space.bytes > MOST_BYTES
        && let Some(start) = space.starts.pop_front()
    {
        space.bytes -= space.ends.remove(&start).map_or(0, |end| end - start);
        // SAFETY: whoever set it aside gave it up.
        unsafe { VirtualFree(start as _, 0, MEM_RELEASE) };
    }
}
