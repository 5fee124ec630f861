//! The work that a stream does. A command is plain data that owns what it needs, so it can be run again.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::graph_run::{GraphRun, Run};
use super::timeline::{Point, spin_until};
use super::watch::Watch;
use crate::api::types::Stream;
use crate::api::{CResult, Count, Returned, Status};
use crate::cpu::kernels::Launch;
use crate::cpu::memory::{Access, Awaited, Block, Extent, Staged, Transfer, Word};
use crate::cpu::result::{Result, require};
use crate::effects::Callback;

/// A plain store wakes nobody, so whoever waits for a word looks this often.
const POLL: Duration = Duration::from_micros(50);

#[derive(Clone)]
pub enum Command {
    Launch(Launch, Watch),
    Copy {
        to: Block,
        from: Block,
        /// As its call stated it, for a node that is made of it.
        direction: i32,
    },
    Upload {
        to: Block,
        from: Arc<Staged>,
    },
    Fill {
        to: Block,
        value: u32,
    },
    /// Several that one call has queued, which run in their order.
    Batch(Arc<[Command]>),
    Store(Word, u64),
    /// Stores the value unless the word is already greater.
    Raise(Word, u64),
    Await(Awaited),
    /// Takes effect by being dropped.
    Free {
        _memory: Arc<dyn Send + Sync>,
    },
    Graph(Arc<GraphRun>),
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

pub fn wait_for_word(awaited: &Awaited) {
    while !spin_until(|| awaited.holds()) {
        std::thread::sleep(POLL);
    }
}

impl Command {
    /// The launch that the current step makes.
    pub fn launch(launch: Launch) -> Self {
        let watch = Watch::of(&launch);
        Self::Launch(launch, watch)
    }

    /// Visits the memory that it is known to touch. What a kernel or a host function touches is not known.
    pub fn for_each_extent(&self, visit: &mut impl FnMut(&Extent, Access) -> Result) -> Result {
        match self {
            Self::Copy { to, from, .. } => {
                visit(&to.extent, Access::ReadWrite).and_then(|()| visit(&from.extent, Access::Read))
            }
            Self::Upload { to, .. } | Self::Fill { to, .. } => visit(&to.extent, Access::ReadWrite),
            Self::Batch(commands) => commands.iter().try_for_each(|command| command.for_each_extent(visit)),
            Self::Store(word, _) | Self::Raise(word, _) => visit(word.extent(), Access::ReadWrite),
            Self::Await(awaited) => visit(awaited.word.extent(), Access::Read),
            Self::File { transfer, .. } => {
                visit(&transfer.memory, if transfer.writes { Access::Read } else { Access::ReadWrite })
            }
            Self::Launch(..)
            | Self::Free { .. }
            | Self::Graph(_)
            | Self::Mark(_)
            | Self::Wait(_)
            | Self::CallHost { .. } => Ok(()),
        }
    }

    /// Refuses a node's memory that no launch has allocated, or that has been freed since.
    pub fn require_live_memory(&self) -> Result {
        self.for_each_extent(&mut |extent, _| {
            require(extent.allocation.as_ref().is_none_or(|it| !it.is_between_lives()), Status::INVALID_VALUE)
        })
    }
}

impl Run for Command {
    fn run(&self) -> Result {
        match self {
            Self::Launch(launch, watch) => return watch.run(launch),
            Self::Copy { to, from, .. } => {
                if let Some(_lease) = from.extent.lease() {
                    // SAFETY: both have the same rows. Pageable memory is the word of the caller.
                    unsafe { to.copy_from(from.bytes.rows()) }
                }
            }
            // SAFETY: the rows that were staged are like those of the destination.
            Self::Upload { to, from } => unsafe { to.copy_from(from.rows()) },
            // SAFETY: pageable memory is never filled.
            Self::Fill { to, value } => unsafe { to.fill(*value) },
            Self::Batch(commands) => return commands.iter().try_for_each(Self::run),
            Self::Store(word, value) => _ = word.update(|_| Some(*value)),
            Self::Raise(word, value) => _ = word.update(|old| Some(old.max(*value))),
            Self::Await(awaited) => wait_for_word(awaited),
            Self::Graph(launch) => return launch.run(),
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
