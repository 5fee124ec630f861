//! Takes each call. A function with a line in `models` runs that, and any other has its effect carried out.

mod arguments;
mod attribute_values;
mod carry_out;
mod contexts;
mod descriptors;
mod devices;
mod events;
mod files;
mod graphs;
mod ipc;
mod kernel_queries;
mod launch_forms;
mod launches;
mod locations;
mod memory;
mod models;
mod modules;
mod pitched;
mod placement;
mod pointers;
mod pool_sharing;
mod pools;
mod properties;
mod stream_queries;
mod streams;
mod symbols;
mod texts;
mod transfers;
mod virtual_memory;
mod words;

pub use self::properties::device_name;
use crate::api::types::HandleKind;
use crate::api::{Function, Implementation, Library, Pointees, Returned, Status, Type, Words};
use crate::cpu::admission;
use crate::cpu::result::{Result, UNMODELLED, contain, require};
use crate::cpu::state::Runtime;
use crate::effects::{self, Call};
use crate::os;

pub struct Cpu;

pub fn is_modelled(function: Function) -> bool {
    let has_library = match function.description().library {
        Library::Runtime | Library::Driver => true,
        Library::File => os::files::why_unsupported().is_none(),
        Library::Marker | Library::C => false,
    };

    has_library
        && (models::find(function.original()).is_some() || carry_out::is_known(effects::kind_of(function)))
}

impl Implementation for Cpu {
    unsafe fn call(function: usize, words: &Words) -> Returned {
        let function = Function::ALL[function];
        // SAFETY: the caller's promise is the same.
        let returned = Returned::from(contain(|| unsafe { run(function, words) }));
        let is_error =
            returned.status != Status::SUCCESS && ![Status::NOT_READY, UNMODELLED].contains(&returned.status);
        if is_error
            && function.description().library == Library::Runtime
            && !matches!(function, Function::GetLastError | Function::ExtGetLastError)
        {
            devices::note_error(returned.status);
        }
        returned
    }
}

/// # Safety
/// The words must be what the function's description says.
unsafe fn run(function: Function, words: &Words) -> Result<u64> {
    let model = models::find(function.original());
    if let Some(models::Model::Hook(hook)) = model {
        if admission::forked_after_init() {
            return Ok(0);
        }
        // SAFETY: the caller's promise is the same. A hook has no status, so what goes wrong shows at the launch.
        return Ok(unsafe { hook(words) }.unwrap_or_default());
    }
    let runtime = Runtime::admit(function.description())?;
    // SAFETY: the caller's promise is the same.
    let pointees = unsafe { Pointees::of_this_process() };
    let (call, mut words) = (Call { function, words, pointees }, *words);
    for (position, parameter) in function.description().parameters.iter().enumerate() {
        match parameter.kind {
            Type::Reserved => require(words[position] == 0, Status::INVALID_VALUE)?,
            Type::Handle(HandleKind::Stream) => words[position] = call.stream(position).0 as u64,
            _ => {}
        }
    }
    // SAFETY: the same.
    let value = unsafe {
        match model {
            Some(models::Model::Call(model)) => model(runtime, &words)?,
            _ => carry_out::effect(runtime, call).map(|()| 0)?,
        }
    };
    contexts::note_made(runtime, call)?;
    Ok(value)
}
