//! What the engine needs from the operating system, behind one interface.
#![allow(unsafe_code)]

mod linux;
mod signal;

pub use linux::children;
pub use linux::clock::now;
pub use linux::code::{SharedObject, shared_object_at};
pub use linux::crash::observe_crashes;
pub use linux::embedded::{flush_c_output_by_line, in_forked_child, spawn_runtime_thread};
pub use linux::files;
pub use linux::fork::{fork, remap};
pub use linux::futex::{wait_on_word, wake_word};
pub use linux::host::host_name;
pub use linux::loader::library_containing;
pub use linux::machine_wide::{machine_wide_folder, open_for_everybody};
pub use linux::pages::Pages;
pub use linux::private_folder::create_private_folder;
pub use linux::shared_file::shared_file;
pub use linux::signals;
pub use linux::stop_signals::on_stop_signals;
pub use linux::this_process::{
    allow_tracing_by, at_exit, descriptor_count, exit_without_handlers, resident_bytes, thread_count,
    write_to_stdout,
};
pub use linux::thread::{THREAD_LIMITS, Thread, thread_id};
pub use linux::thread_control::{
    NotStopped, SuspendedThread, ThreadHandle, WHY_THREADS_DO_NOT_STOP, live_threads,
};
pub use signal::Signal;
