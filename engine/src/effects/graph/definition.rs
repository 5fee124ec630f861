//! What a node is to do, from whichever form its call gives that in.

use std::mem::offset_of;
use std::ops::Range;

use super::stated_copy;
use crate::api::constants::{child_ownership, node_type};
use crate::api::structs::{
    AllocationNode, AnyNode, ChildNode, Copy3D, Dim3, DriverAnyNode, DriverKernelNode, HostNode, KernelNode,
    MemsetNode, WordsNode,
};
use crate::api::types::{DeviceSymbol, Event, Graph, Stream};
use crate::api::{Argument, Release, Status};
use crate::effects::bytes::Bytes;
use crate::effects::call::{Call, Items, StructAt};
use crate::effects::copies::{Copied, Copying, Refusal, Result, number, require};
use crate::effects::effect::{Callback, Dimensions, Effect, Form, Launched, Manner};

/// A node as its call gives it.
#[derive(Clone, Copy, Debug)]
pub enum Defined {
    Empty,
    Kernel(StructAt),
    DriverKernel(StructAt),
    Copy(Copied),
    Fill(StructAt),
    Host(StructAt),
    Child(Graph),
    Record(Event),
    Wait(Event),
    Allocate(StructAt),
    Free(usize),
    Words(StructAt),
    Any(StructAt),
    DriverAny(StructAt),
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant)]
pub enum Definition {
    Empty,
    Kernel(KernelDefinition),
    /// With the struct that a query of the node gives.
    Copy(Copying, Copy3D),
    Fill(Bytes, u32),
    Host(HostNode),
    Child(Graph),
    Record(Event),
    Wait(Event),
    /// With where the new memory's address is written, from the start of the call's struct.
    Allocate(AllocationNode, usize),
    Free(usize),
    Words(WordsNode, Items),
}

#[derive(Clone, Copy)]
pub struct KernelDefinition {
    /// A kernel's handle or a host stub.
    pub function: usize,
    pub grid: Dim3,
    pub block: Dim3,
    pub shared: usize,
    pub arguments: usize,
    pub extra: usize,
}

/// The types that only CUDA has a name for.
pub const WORDS_TYPE: i32 = 12;
const CONDITIONAL_TYPE: i32 = 13;

fn read<T: Argument>(call: Call, at: StructAt) -> Result<T> {
    Ok(call.read(at).ok_or(Status::INVALID_VALUE)?)
}

impl Defined {
    /// `variable` gives the addresses of a registered variable.
    pub fn resolve(
        self,
        call: Call,
        variable: impl FnOnce(DeviceSymbol) -> std::result::Result<Range<usize>, Status>,
    ) -> Result<Definition> {
        Ok(match self {
            Self::Empty => Definition::Empty,
            Self::Kernel(at) => Definition::kernel(read(call, at)?),
            Self::DriverKernel(at) => Definition::driver_kernel(read(call, at)?),
            Self::Copy(copied) => {
                let copying = copied.resolve(call, variable)?;
                let stated = match copied {
                    Copied::Copy3D(at) => read(call, at)?,
                    Copied::DriverCopy3D(at) => stated_copy::from_driver(&read(call, at)?),
                    _ => stated_copy::of(copying),
                };
                Definition::Copy(copying, stated)
            }
            Self::Fill(at) => Definition::fill(read(call, at)?)?,
            Self::Host(at) => Definition::Host(read(call, at)?),
            Self::Child(graph) => Definition::Child(graph),
            Self::Record(event) => Definition::Record(event),
            Self::Wait(event) => Definition::Wait(event),
            Self::Allocate(at) => Definition::Allocate(read(call, at)?, offset_of!(AllocationNode, dptr)),
            Self::Free(address) => Definition::Free(address),
            Self::Words(at) => Definition::words(read(call, at)?),
            Self::Any(at) => Definition::any(read(call, at)?)?,
            Self::DriverAny(at) => Definition::driver_any(read(call, at)?, read(call, at)?)?,
        })
    }
}

impl Definition {
    fn kernel(node: KernelNode) -> Self {
        Self::Kernel(KernelDefinition {
            function: node.func,
            grid: node.gridDim,
            block: node.blockDim,
            shared: node.sharedMemBytes as usize,
            arguments: node.kernelParams,
            extra: node.extra,
        })
    }

    fn driver_kernel(node: DriverKernelNode) -> Self {
        Self::kernel(KernelNode {
            func: if node.func.0 == 0 { node.kern.0 } else { node.func.0 },
            gridDim: Dim3 { x: node.gridDimX, y: node.gridDimY, z: node.gridDimZ },
            blockDim: Dim3 { x: node.blockDimX, y: node.blockDimY, z: node.blockDimZ },
            sharedMemBytes: node.sharedMemBytes,
            kernelParams: node.kernelParams,
            extra: node.extra,
        })
    }

    fn fill(node: MemsetNode) -> Result<Self> {
        require([1, 2, 4].contains(&node.elementSize), Status::INVALID_VALUE)?;
        let element = node.elementSize as usize;
        let row = Bytes::row(node.dst, node.width.saturating_mul(element));
        Ok(Self::Fill(Bytes { element, height: node.height, pitch: node.pitch, ..row }, node.value))
    }

    fn words(node: WordsNode) -> Self {
        Self::Words(node, Items { address: node.paramArray.0 as u64, count: node.count as usize })
    }

    fn child(node: ChildNode) -> Result<Self> {
        match child_ownership::TYPE.member_with(node.ownership as u64, Release::CPU) {
            None => Err(Status::INVALID_VALUE.into()),
            Some(_) if node.ownership != 0 => {
                Err(Refusal::Unmodelled("a child graph that is moved into its node"))
            }
            Some(_) => Ok(Self::Child(node.graph)),
        }
    }

    fn any(node: AnyNode) -> Result<Self> {
        require(node.reserved0 == [0; 3] && node.reserved2 == 0, Status::INVALID_VALUE)?;
        let (kinds, is) = (node.anonymous, |wanted| node.r#type == number(wanted));
        Ok(match node.r#type {
            _ if is(node_type::EMPTY) => Self::Empty,
            _ if is(node_type::KERNEL) => Self::kernel(kinds.kernel()),
            _ if is(node_type::MEMCPY) => {
                Self::Copy(Copying::in_3d(&kinds.memcpy().copyParams)?, kinds.memcpy().copyParams)
            }
            _ if is(node_type::MEMSET) => Self::fill(kinds.memset())?,
            _ if is(node_type::HOST) => Self::Host(kinds.host()),
            _ if is(node_type::GRAPH) => Self::child(kinds.graph())?,
            _ if is(node_type::EVENT_RECORD) => Self::Record(kinds.eventRecord().event),
            _ if is(node_type::WAIT_EVENT) => Self::Wait(kinds.eventWait().event),
            _ if is(node_type::MEM_ALLOC) => Self::Allocate(
                kinds.alloc(),
                offset_of!(AnyNode, anonymous) + offset_of!(AllocationNode, dptr),
            ),
            _ if is(node_type::MEM_FREE) => Self::Free(kinds.free().dptr),
            _ if is(node_type::EXT_SEMAPHORE_SIGNAL) || is(node_type::EXT_SEMAPHORE_WAIT) => {
                return Err(Refusal::Unmodelled("a node for an external semaphore"));
            }
            CONDITIONAL_TYPE => return Err(Refusal::Unmodelled("a conditional node")),
            _ => return Err(Status::INVALID_VALUE.into()),
        })
    }

    /// The same bytes are read as the runtime's struct too, since most kinds of node are alike in both.
    fn driver_any(node: DriverAnyNode, as_runtime: AnyNode) -> Result<Self> {
        require(node.reserved0 == [0; 3] && node.reserved2 == 0, Status::INVALID_VALUE)?;
        let (kinds, is) = (node.anonymous, |wanted| node.r#type == number(wanted));
        match node.r#type {
            _ if is(node_type::KERNEL) => Ok(Self::driver_kernel(kinds.kernel())),
            _ if is(node_type::MEMCPY) => {
                let copy = kinds.memcpy().copyParams;
                Ok(Self::Copy(Copying::by_driver_in_3d(&copy)?, stated_copy::from_driver(&copy)))
            }
            WORDS_TYPE => Ok(Self::words(kinds.memOp())),
            _ => Self::any(as_runtime),
        }
    }

    /// That of a call which gives a stream the same work. An empty node, a child and an allocation have none.
    pub fn effect(self, stream: Stream) -> Option<Effect> {
        let form = Form::Asynchronous;
        Some(match self {
            Self::Empty | Self::Child(_) | Self::Allocate(..) => return None,
            Self::Kernel(KernelDefinition { function, grid, block, shared, arguments, extra }) => {
                let [grid, block] = [grid, block].map(|Dim3 { x, y, z }| Dimensions::Given([x, y, z]));
                Effect::Launch {
                    kernel: Launched::Either(function),
                    grid,
                    block,
                    shared,
                    arguments,
                    extra,
                    stream,
                    manner: Manner::default(),
                }
            }
            Self::Copy(copying, _) => Effect::Copy { copied: Copied::Plain(copying), stream, form },
            Self::Fill(to, value) => Effect::Fill { to, value, stream, form },
            Self::Host(node) => {
                Effect::CallHost { function: Callback::HostFunction(node.r#fn), data: node.userData, stream }
            }
            Self::Record(event) => Effect::Record { event, flags: 0, stream },
            Self::Wait(event) => Effect::WaitForEvent { event, flags: 0, stream },
            Self::Free(address) => Effect::FreeInStream { address, stream },
            Self::Words(node, operations) => Effect::OperateOnWords { operations, flags: node.flags, stream },
        })
    }
}
