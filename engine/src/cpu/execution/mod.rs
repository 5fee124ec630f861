//! The threads that run streams' work.

mod arrival;
mod command;
mod graph_run;
mod guarded;
mod queue;
mod release;
mod timeline;
mod watch;

pub use arrival::Arrival;
pub use command::{Command, wait_for_word};
pub use graph_run::{GraphRun, Run};
pub use guarded::Guarded;
pub use queue::Queue;
pub use release::Release;
pub use timeline::{Point, finish};
pub use watch::{Watch, explain_fault};
