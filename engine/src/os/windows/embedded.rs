//! What the embedded `cpu` runtime needs in order to behave like a vendor's.

use std::{io, thread};

pub fn spawn_runtime_thread(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.to_owned()).spawn(body).map(drop)
}

/// There is never one.
pub fn in_forked_child(_handler: extern "C" fn()) {}

/// A kernel's DLL has a `printf` without a buffer, since its C runtime need not be this one.
pub fn flush_c_output_by_line() {}
