//! Takes each call. A function with a line in `models` runs that, and any other has its effect carried out.

mod arguments;
mod carry_out;
mod devices;
mod events;
mod files;
mod graphs;
mod ipc;
mod launches;
mod memory;
mod models;
mod modules;
mod placement;
mod pools;
mod streams;
mod transfers;

use crate::api::{Function, Implementation, Library, Returned, Status, Type, Words};
use crate::cpu::admission;
use crate::cpu::result::{Result, contain, require};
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

    has_library && (models::find(function).is_some() || carry_out::is_known(effects::kind_of(function)))
}

impl Implementation for Cpu {
    unsafe fn call(function: usize, words: &Words) -> Returned {
        let function = Function::ALL[function];
        // SAFETY: the caller's promise is the same.
        let returned = Returned::from(contain(|| unsafe { run(function, words) }));
        let is_error = returned.status != Status::SUCCESS && returned.status != Status::NOT_READY;
        if is_error
            && function.description().library == Library::Runtime
            && function != Function::GetLastError
        {
            devices::note_error(returned.status);
        }
        returned
    }
}

/// # Safety
/// The words must be what the function's description says.
unsafe fn run(function: Function, words: &Words) -> Result<u64> {
    let model = models::find(function);
    if let Some(models::Model::Hook(hook)) = model {
        if admission::forked_after_init() {
            return Ok(0);
        }
        // SAFETY: the caller's promise is the same. A hook has no status, so what goes wrong shows at the launch.
        return Ok(unsafe { hook(words) }.unwrap_or_default());
    }
    let runtime = Runtime::admit()?;
    for (parameter, &word) in function.description().parameters.iter().zip(words) {
        require(!matches!(parameter.kind, Type::Reserved) || word == 0, Status::INVALID_VALUE)?;
    }
    // SAFETY: the caller's promise is the same.
    unsafe {
        match model {
            Some(models::Model::Call(model)) => model(runtime, words),
            _ => carry_out::effect(runtime, function, effects::effect(Call { function, words })).map(|()| 0),
        }
    }
}
