//! The runtime's process-wide state.

mod captures;
mod device;
mod event;
pub mod file_driver;
mod handles;
mod module;
mod physical;
pub mod registered;
mod runtime;

pub use captures::this_thread;

pub use event::{EventState, Recording, Recordings};
pub use handles::new_handle;
pub use module::{KernelState, ModuleState};
pub use runtime::Runtime;
