//! What the engine needs from the operating system, behind one interface.
#![allow(unsafe_code)]

mod signal;

pub use signal::Signal;
