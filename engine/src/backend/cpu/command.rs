//! The work that a stream does. A command is plain data that owns what it needs, so it can be run again.

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::boundary::Result;
use super::files::Transfer;
use super::grid::Launch;
use super::memory::Extent;
use super::timeline::Point;
use super::transfers::Staged;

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
    Fill {
        to: Extent,
        value: u8,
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
            Self::Fill { to, value } => unsafe { to.pointer().write_bytes(*value, to.size) },
            Self::Mark(None) => {}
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
