//! Carries out an effect, whichever function it is of.

use super::arguments::Accept;
use super::{
    contexts, devices, events, graphs, ipc, launch_forms, launches, memory, modules, pools, streams,
    transfers, virtual_memory, words,
};
use crate::api::types::{Context, FileHandle, Graph, GraphExec, GraphNode, Handle, HandleKind};
use crate::api::{Function, Library, Memory, Status};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::cpu::state::file_driver::DRIVER;
use crate::effects::{self, Call, Effect, Size, Work};

/// Whether the effect says all that a function does.
pub fn is_known(effect: Effect) -> bool {
    if let Effect::Destroy { handle } = effect {
        use HandleKind::*;
        return matches!(
            handle.kind,
            Stream | Event | Graph | GraphNode | GraphExec | Pool | Module | FileHandle | Context
        );
    }
    if let Effect::OnGraph(effect) = effect {
        return graphs::is_known(effect);
    }
    !matches!(
        effect,
        Effect::None
            | Effect::Create { .. }
            | Effect::FindKernel { .. }
            | Effect::FindVariable { .. }
            | Effect::Export { .. }
            | Effect::Import { .. }
            | Effect::Queue { .. }
    )
}

/// # Safety
/// Each address in the effect must be null, or what the function's description says.
pub unsafe fn effect(runtime: &Runtime, call: Call) -> Result {
    let function = call.function;
    // SAFETY: that is all that accepting an output, a copy or a launch assumes.
    unsafe {
        match effects::effect(call) {
            Effect::SetDevice { device } => runtime.set_current_device(device),
            Effect::Reset => devices::reset(runtime, runtime.current_device().ordinal),
            Effect::CreateContext { context, flags, device } => {
                contexts::create(runtime, Accept::accept(context)?, flags, device)
            }
            Effect::RetainPrimaryContext { context, device } => {
                contexts::retain_primary(runtime, Accept::accept(context)?, device)
            }
            Effect::PushContext { context } => contexts::push(runtime, context),
            Effect::PopContext { context } => contexts::pop(runtime, Accept::accept(context).ok()),
            Effect::SetContext { context } => runtime.contexts.set(context),

            Effect::CreateStream { stream, flags, priority } => {
                streams::create(runtime, Accept::accept(stream)?, flags, priority)
            }
            Effect::CreateEvent { event, flags } => events::create(runtime, Accept::accept(event)?, flags),
            Effect::Destroy { handle } => destroy(runtime, function, handle),

            Effect::Allocate { buffer, flags } => {
                let is_empty = matches!(buffer.size, Size::Given(0)) && buffer.memory != Memory::Pinned;
                require(
                    !is_empty || function.description().library != Library::Driver,
                    Status::INVALID_VALUE,
                )?;
                memory::allocate(runtime, Accept::accept(buffer.output)?, buffer, flags)
            }
            Effect::AllocateInStream { buffer, pool, stream } => {
                pools::allocate(runtime, Accept::accept(buffer.output)?, buffer, pool, stream)
            }
            Effect::Free { address, memory } => memory::free(runtime, function, address, memory),
            Effect::FreeInStream { address, stream } => memory::free_in_stream(runtime, address, stream),
            Effect::Pin { bytes, flags } => memory::pin(runtime, bytes, flags),
            Effect::Unpin { address } => memory::unpin(runtime, function, address),
            Effect::VirtualMemory(effect) => virtual_memory::carry_out(runtime, call, effect),
            Effect::Close { address } => ipc::close_memory(runtime, function, address),

            Effect::Copy { copied, stream, form } => {
                transfers::copy(runtime, transfers::resolve(runtime, call, copied)?, stream, form)
            }
            Effect::CopyBatch { batch, stream } => transfers::copy_batch(runtime, call, batch, stream),
            Effect::Fill { to, value, stream, form } => transfers::fill(runtime, to, value, stream, form),
            Effect::WriteWord { word, value, stream } => {
                runtime.give(stream, words::write_command(runtime, word, value)?)
            }
            Effect::WaitForWord { word, value, condition, mask, stream } => {
                runtime.give(stream, words::wait_command(runtime, word, value, condition, mask)?)
            }
            Effect::OperateOnWords { operations, flags, stream } => {
                require(flags == 0, Status::INVALID_VALUE)?;
                let operations = call.read_items(operations).ok_or(Status::INVALID_VALUE)?;
                runtime.give(stream, words::batch_command(runtime, &operations)?)
            }
            Effect::Launch { kernel, grid, block, shared, arguments, extra, stream, manner } => {
                launch_forms::launch_in(
                    manner,
                    runtime,
                    call,
                    [grid, block],
                    shared,
                    stream,
                    |shape, is_cooperative| {
                        launches::launch(
                            runtime,
                            kernel,
                            shape,
                            shared,
                            [arguments, extra],
                            stream,
                            is_cooperative,
                        )
                    },
                )
            }
            Effect::CallHost { function, data, stream } => {
                streams::call_host(runtime, function, data, stream)
            }

            Effect::Record { event, flags, stream } => events::record(runtime, event, stream, flags),
            Effect::WaitForEvent { event, flags, stream } => events::make_wait(runtime, stream, event, flags),
            Effect::Synchronize { work: Work::Stream(stream) } => streams::synchronize(runtime, stream),
            Effect::Synchronize { work: Work::Event(event) } => events::synchronize(runtime, event),
            Effect::Synchronize { work: Work::Device } => devices::synchronize(runtime),
            Effect::Query { work: Work::Stream(stream) } => streams::query(runtime, stream),
            Effect::Query { work: Work::Event(event) } => events::query(runtime, event),

            Effect::OnGraph(effect) => graphs::carry_out(runtime, call, effect),

            _ => Err(Status::NOT_SUPPORTED),
        }
    }
}

fn destroy(runtime: &Runtime, function: Function, Handle { kind, value }: Handle) -> Result {
    match kind {
        HandleKind::Stream => {
            let queue = runtime.streams.remove(value)?;
            queue.close();
            runtime.capturing(|captures, graphs| captures.abandon(graphs, queue.facts))
        }
        HandleKind::Event => runtime.events.remove(value).map(drop),
        HandleKind::Graph => graphs::destroy(runtime, Graph(value)),
        HandleKind::GraphNode => graphs::destroy_node(runtime, GraphNode(value)),
        HandleKind::GraphExec => graphs::executables::destroy(runtime, GraphExec(value)),
        HandleKind::Context => {
            contexts::destroy(runtime, Context(value), |made| destroy(runtime, function, made))
        }
        HandleKind::Pool => pools::destroy(runtime, value),
        HandleKind::Module => modules::unload(runtime, function, value),
        HandleKind::FileHandle => {
            DRIVER.lock()?.deregister_file(FileHandle(value));
            Ok(())
        }
        _ => Err(Status::NOT_SUPPORTED),
    }
}
