//! The work that a stream does. A command is plain data that owns what it needs, so it can be run again.

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::allocations::Extent;
use super::boundary::Result;
use super::files::Transfer;
use super::grid::Launch;
use super::memory::Retired;
use super::timeline::Point;
use super::transfers::Staged;
use super::words::{Awaited, Word};
use crate::api::Status;
use crate::api::types::Stream;

#[derive(Clone)]
pub enum Command {
    Launch(Launch),
    Copy {
        to: Extent,
        from: Extent,
    },
    Upload {
        to: Extent,
        from: Arc<Staged>,
    },
    Rows {
        to: (Extent, usize),
        from: (Extent, usize),
        width: usize,
        height: usize,
    },
    /// Repeats the first `width` bytes of the value.
    Fill {
        to: Extent,
        value: u32,
        width: usize,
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
    StreamCallback {
        function: unsafe extern "C" fn(Stream, Status, *mut c_void),
        stream: Stream,
        data: usize,
    },
    /// An event's place in the stream, and where to note the time if the event keeps it.
    Mark(Option<Arc<OnceLock<Instant>>>),
    Wait(Point),
    /// Leaves its count at the address `result`.
    File {
        transfer: Transfer,
        result: usize,
    },
    HostFunction {
        function: unsafe extern "C" fn(*mut c_void),
        data: usize,
    },
}

impl Command {
    /// An error is a fault of the device.
    pub fn run(&self) -> Result {
        match self {
            Self::Launch(launch) => return launch.run(),
            // SAFETY: an extent keeps its allocation alive. Pageable memory is the word of the caller, who waits.
            Self::Copy { to, from } => unsafe { to.pointer().copy_from(from.pointer(), to.size) },
            // SAFETY: an extent keeps its allocation alive, and the staged bytes are as many.
            Self::Upload { to, from } => unsafe { to.pointer().copy_from(from.bytes().as_ptr(), to.size) },
            // SAFETY: an extent keeps its allocation alive.
            Self::Fill { to, value, width: 1 } => unsafe { to.pointer().write_bytes(*value as u8, to.size) },
            Self::Fill { to, value, width } => {
                for offset in (0..to.size).step_by(*width) {
                    // SAFETY: the same, and the extent is whole elements.
                    unsafe { to.pointer().add(offset).copy_from(value.to_le_bytes().as_ptr(), *width) }
                }
            }
            Self::Rows { to: (to, to_pitch), from: (from, from_pitch), width, height } => {
                for row in 0..*height {
                    // SAFETY: as for a copy, and each extent covers all its rows.
                    unsafe {
                        to.pointer()
                            .add(row * to_pitch)
                            .copy_from(from.pointer().add(row * from_pitch), *width)
                    }
                }
            }
            Self::Store(word, value) => _ = word.update(|_| Some(*value)),
            Self::Raise(word, value) => _ = word.update(|old| Some(old.max(*value))),
            Self::Await(awaited) => awaited.wait(),
            Self::Graph(commands) => return commands.iter().try_for_each(Self::run),
            // SAFETY: whoever queued the function promised that it takes this data.
            Self::StreamCallback { function, stream, data } => unsafe {
                function(*stream, Status::SUCCESS, *data as *mut c_void)
            },
            Self::Mark(None) | Self::Free { .. } => {}
            Self::Mark(Some(time)) => _ = time.set(Instant::now()),
            Self::Wait(point) => point.wait(),
            // SAFETY: whoever queued it promised that the address lasts until the stream is here.
            Self::File { transfer, result } => unsafe { transfer.run_into(*result) },
            // SAFETY: whoever queued the function promised that it takes this data.
            Self::HostFunction { function, data } => unsafe { function(*data as *mut c_void) },
        }
        Ok(())
    }
}
