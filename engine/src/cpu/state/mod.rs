//! The runtime's process-wide state.

mod captures;
mod device;
mod event;
pub mod file_driver;
mod handles;
mod module;
pub mod registered;
mod runtime;

pub use captures::this_thread;

pub use event::{EventState, Recording, Recordings};
pub use module::{KernelState, ModuleState};
pub use runtime::Runtime;
