//! What the engine needs from the operating system, behind one interface.
#![allow(unsafe_code)]

mod linux;
mod signal;

pub use linux::clock::now;
pub use linux::futex::{wait_on_word, wake_word};
pub use linux::shared_file::shared_file;
pub use signal::Signal;
