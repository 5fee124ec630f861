//! The threads that run streams' work.

mod command;
mod queue;
mod timeline;

pub use command::{Command, wait_for_word};
pub use queue::Queue;
pub use timeline::{Point, finish};
