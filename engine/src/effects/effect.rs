//! The kinds of effect. A `does` line of the description names a variant, and gives each of its fields.

use super::batches::Batch;
use super::bytes::Bytes;
use super::call::{Items, NewBuffer, Output, StructAt};
use super::copies::Copied;
use super::graph::OnGraph;
use super::virtual_memory::VirtualMemory;
use crate::api::Memory;
use crate::api::types::{
    Context, Event, Handle, HostFunction, HostStub, Kernel, Pool, Stream, StreamCallback,
};

/// An effect that has a `stream` to queue work on touches its bytes when the stream gets there.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// Orders nothing. It touches any bytes that its parameters name before it returns.
    None,
    SetDevice {
        device: i32,
    },
    /// Ends the life of all that this process has on the current device, but for memory from pools.
    Reset,
    /// Pushes it too.
    CreateContext {
        context: Output,
        flags: u32,
        device: i32,
    },
    /// Gives the one that the runtime works in on that device.
    RetainPrimaryContext {
        context: Output,
        device: i32,
    },
    /// A thread works on the device of the context on top of its stack.
    PushContext {
        context: Context,
    },
    PopContext {
        context: Output,
    },
    /// In place of the top one. Null only pops that.
    SetContext {
        context: Context,
    },

    Create {
        handle: Output,
    },
    CreateStream {
        stream: Output,
        flags: u32,
        priority: i32,
    },
    CreateEvent {
        event: Output,
        flags: u32,
    },
    Destroy {
        handle: Handle,
    },

    Allocate {
        buffer: NewBuffer,
        flags: u32,
    },
    /// It writes a `PitchedPtr`, for an `Extent3D` of device memory.
    AllocateIn3d {
        memory: Output,
        extent: StructAt,
    },
    /// The memory exists from the stream's present position on.
    AllocateInStream {
        buffer: NewBuffer,
        pool: Option<Pool>,
        stream: Stream,
    },
    /// Gives the handle of a kernel that is loaded or registered.
    FindKernel {
        kernel: Output,
    },
    /// Gives the address of a module's variable.
    FindVariable {
        buffer: NewBuffer,
    },
    /// Tells the runtime of the `__device__` variable among its arguments.
    RegisterVariable {
        size: usize,
    },
    /// Gives the address of such a variable.
    FindSymbol {
        address: NewBuffer,
    },
    /// `memory` is the kinds that the function may free.
    Free {
        address: usize,
        memory: &'static [Memory],
    },
    FreeInStream {
        address: usize,
        stream: Stream,
    },
    /// Makes pageable memory count as pinned.
    Pin {
        bytes: Bytes,
        flags: u32,
    },
    Unpin {
        address: usize,
    },
    VirtualMemory(VirtualMemory),

    /// Gives other processes a name for the buffer or event among its arguments.
    Export {
        name: Output,
    },
    Import {
        opened: Output,
        name: StructAt,
    },
    /// Ends this process's use of a buffer that it imported.
    Close {
        address: usize,
    },

    Copy {
        copied: Copied,
        stream: Stream,
        form: Form,
    },
    /// It queues them one by one, and stops at the first that it refuses.
    CopyBatch {
        batch: Batch,
        stream: Stream,
    },
    /// Stores the value in each element.
    Fill {
        to: Bytes,
        value: u32,
        stream: Stream,
        form: Form,
    },
    WriteWord {
        word: Bytes,
        value: u64,
        stream: Stream,
    },
    WaitForWord {
        word: Bytes,
        value: u64,
        condition: u32,
        mask: u64,
        stream: Stream,
    },
    /// Each item is a `WordOperation`.
    OperateOnWords {
        operations: Items,
        flags: u32,
        stream: Stream,
    },
    Launch {
        kernel: Launched,
        grid: Dimensions,
        block: Dimensions,
        shared: usize,
        arguments: usize,
        extra: usize,
        stream: Stream,
        manner: Manner,
    },
    CallHost {
        function: Callback,
        data: usize,
        stream: Stream,
    },
    /// Any other work.
    Queue {
        stream: Stream,
    },

    /// Marks the stream's position with the event.
    Record {
        event: Event,
        flags: u32,
        stream: Stream,
    },
    WaitForEvent {
        event: Event,
        flags: u32,
        stream: Stream,
    },
    Synchronize {
        work: Work,
    },
    /// Success means that the work has finished.
    Query {
        work: Work,
    },

    OnGraph(OnGraph),
}

impl Effect {
    /// The one that it gives work to.
    pub fn stream(self) -> Option<Stream> {
        match self {
            Self::AllocateInStream { stream, .. }
            | Self::FreeInStream { stream, .. }
            | Self::Copy { stream, .. }
            | Self::CopyBatch { stream, .. }
            | Self::Fill { stream, .. }
            | Self::WriteWord { stream, .. }
            | Self::WaitForWord { stream, .. }
            | Self::OperateOnWords { stream, .. }
            | Self::Launch { stream, .. }
            | Self::CallHost { stream, .. }
            | Self::Queue { stream }
            | Self::Record { stream, .. }
            | Self::WaitForEvent { stream, .. }
            | Self::OnGraph(OnGraph::Launch { stream, .. }) => Some(stream),
            _ => None,
        }
    }

    /// Where it writes the handle or the address of something new, which the caller must destroy.
    pub fn made(self) -> Option<Output> {
        match self {
            Self::Create { handle: output }
            | Self::CreateStream { stream: output, .. }
            | Self::CreateEvent { event: output, .. } => Some(output),
            Self::Allocate { buffer, .. } | Self::AllocateInStream { buffer, .. } => Some(buffer.output),
            Self::OnGraph(effect) => effect.created(),
            _ => None,
        }
    }

    pub fn recorded_events(self) -> impl Iterator<Item = Event> {
        let events = match self {
            Self::Record { event, .. } => [Some(event), None],
            Self::Launch { manner, .. } => manner.events,
            _ => [None; 2],
        };
        events.into_iter().flatten()
    }
}

/// Which of a pair such as `hipMemcpy` and `hipMemcpyAsync` a function is. Either may block, or return at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Synchronous,
    Asynchronous,
    /// One copy of a batch.
    Batched(SourceAccess),
}

/// When a copy of a batch may read its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceAccess {
    InStream,
    /// Out of the stream's order, and before the call returns.
    DuringCall,
    /// From the call until the stream has passed the copy.
    Any,
}

/// What the host can wait for or ask about.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    Stream(Stream),
    Event(Event),
    /// All streams of the current one.
    Device,
}

#[derive(Clone, Copy, Debug)]
pub enum Launched {
    Loaded(Kernel),
    Registered(HostStub),
    /// A node of a graph takes the handle of the one, or the host stub of the other.
    Either(usize),
}

/// How a launch differs from a plain one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manner {
    /// All its blocks must fit on the device at once.
    pub is_cooperative: bool,
    /// Each is a `LaunchAttribute`.
    pub attributes: Option<Items>,
    /// Recorded before the kernel, and after it.
    pub events: [Option<Event>; 2],
    /// Whether it may overtake earlier work in its stream.
    pub is_unordered: bool,
    /// Whether its grid is given in threads, and not in blocks.
    pub counts_threads: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Dimensions {
    Given([u32; 3]),
    Dim3(StructAt),
}

#[derive(Clone, Copy, Debug)]
pub enum Callback {
    HostFunction(HostFunction),
    /// The older kind, which a graph cannot hold.
    StreamCallback(StreamCallback),
}

/// Lets a parameter of each of these types fill the field that wraps it.
macro_rules! wrapped {
    ($($parameter:ident in $wrapper:ident::$variant:ident,)*) => {$(
        impl From<$parameter> for $wrapper {
            fn from(parameter: $parameter) -> Self {
                Self::$variant(parameter)
            }
        }
    )*};
}

wrapped! {
    Stream in Work::Stream,
    Event in Work::Event,
    Kernel in Launched::Loaded,
    HostStub in Launched::Registered,
    StructAt in Dimensions::Dim3,
    HostFunction in Callback::HostFunction,
    StreamCallback in Callback::StreamCallback,
}
