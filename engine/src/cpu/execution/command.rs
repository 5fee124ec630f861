//! The work that a stream does. A command is plain data that owns what it needs, so it can be run again.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::timeline::{Point, spin_until};
use crate::api::types::Stream;
use crate::api::{CResult, Count, Returned, Status};
use crate::cpu::kernels::Launch;
use crate::cpu::memory::{Awaited, Extent, Retired, Staged, Transfer, Word};
use crate::cpu::result::Result;
use crate::effects::Callback;

/// A plain store wakes nobody, so whoever waits for a word looks this often.
const POLL: Duration = Duration::from_micros(50);

#[derive(Clone)]
pub enum Command {
    Launch(Launch),
    Copy {
        to: Extent,
        from: Extent,
        rows: Rows,
    },
    Upload {
        to: Extent,
        from: Arc<Staged>,
        rows: Rows,
    },
    /// Repeats the first `element` bytes of the value.
    Fill {
        to: Extent,
        value: u32,
        element: usize,
        rows: Rows,
    },
    Store(Word, u64),
    /// Stores the value unless the word is already greater.
    Raise(Word, u64),
    Await(Awaited),
    /// Takes effect by being dropped.
    Free {
        _memory: Arc<Retired>,
    },
    Graph(Arc<Vec<Command>>),
    /// An event's place in the stream, and where to note the time if the event keeps it.
    Mark(Option<Arc<OnceLock<Instant>>>),
    Wait(Point),
    /// Leaves its count at the address `result`.
    File {
        transfer: Transfer,
        result: usize,
    },
    CallHost {
        function: Callback,
        stream: Stream,
        data: usize,
    },
}

/// The shape of a copy or a fill. Its extents cover all its rows.
#[derive(Clone, Copy)]
pub struct Rows {
    pub width: usize,
    pub height: usize,
    pub to_pitch: usize,
    pub from_pitch: usize,
}

impl Rows {
    /// # Safety
    /// Both ends must have all the rows.
    unsafe fn copy(self, to: *mut u8, from: *const u8) {
        for row in 0..self.height {
            // SAFETY: the caller promises it.
            unsafe { to.add(row * self.to_pitch).copy_from(from.add(row * self.from_pitch), self.width) }
        }
    }

    /// # Safety
    /// The destination must have all the rows, each of whole elements.
    unsafe fn fill(self, to: *mut u8, element: &[u8]) {
        for row in 0..self.height {
            // SAFETY: the caller promises it.
            unsafe {
                let start = to.add(row * self.to_pitch);
                if let [byte] = *element {
                    start.write_bytes(byte, self.width);
                    continue;
                }
                for offset in (0..self.width).step_by(element.len()) {
                    start.add(offset).copy_from(element.as_ptr(), element.len());
                }
            }
        }
    }
}

pub fn wait_for_word(awaited: &Awaited) {
    while !spin_until(|| awaited.holds()) {
        std::thread::sleep(POLL);
    }
}

impl Command {
    /// An error is a fault of the device.
    pub fn run(&self) -> Result {
        match self {
            Self::Launch(launch) => return launch.run(),
            // SAFETY: an extent keeps its allocation alive. Pageable memory is the word of the caller, who waits.
            Self::Copy { to, from, rows } => unsafe { rows.copy(to.pointer(), from.pointer()) },
            // SAFETY: an extent keeps its allocation alive, and all rows of the source were staged.
            Self::Upload { to, from, rows } => unsafe { rows.copy(to.pointer(), from.bytes().as_ptr()) },
            // SAFETY: an extent keeps its allocation alive.
            Self::Fill { to, value, element, rows } => unsafe {
                rows.fill(to.pointer(), &value.to_le_bytes()[..*element])
            },
            Self::Store(word, value) => _ = word.update(|_| Some(*value)),
            Self::Raise(word, value) => _ = word.update(|old| Some(old.max(*value))),
            Self::Await(awaited) => wait_for_word(awaited),
            Self::Graph(commands) => return commands.iter().try_for_each(Self::run),
            Self::Mark(None) | Self::Free { .. } => {}
            Self::Mark(Some(time)) => _ = time.set(Instant::now()),
            Self::Wait(point) => point.wait(),
            Self::File { transfer, result } => {
                let Count(count) = Count::give(Returned::from(transfer.run().map(|count| count as u64)));
                // SAFETY: whoever queued it promised that the address lasts until the stream is here.
                unsafe { AtomicIsize::from_ptr(*result as *mut isize) }.store(count, Release);
            }
            // SAFETY: whoever queued the function promised its signature, and that it takes this data.
            Self::CallHost { function, stream, data } => unsafe {
                match *function {
                    Callback::HostFunction(function) => {
                        std::mem::transmute::<usize, extern "C" fn(usize)>(function.0)(*data)
                    }
                    Callback::StreamCallback(function) => std::mem::transmute::<
                        usize,
                        extern "C" fn(Stream, Status, usize),
                    >(function.0)(
                        *stream, Status::SUCCESS, *data
                    ),
                }
            },
        }
        Ok(())
    }
}
