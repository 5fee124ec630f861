//! The runtime's process-wide state.

mod captures;
mod contexts;
mod device;
mod event;
pub mod file_driver;
mod graphs;
mod handles;
mod module;
mod physical;
pub mod registered;
mod runtime;
mod task;
mod user_object;

pub use captures::this_thread;

pub use contexts::Made;
pub use event::{EventState, Recording, Recordings};
pub use graphs::ExecutableState;
pub use handles::new_handle;
pub use module::{KernelState, ModuleState};
pub use runtime::Runtime;
pub use task::{COOPERATIVE, NodeMemory, Task, is_cooperative};
pub use user_object::{Destructor, UserObjectState};
