//! What the engine needs from the operating system, behind one interface. No other module has a `cfg` for one.
//!
//! What a system cannot do gives [`std::io::ErrorKind::Unsupported`], with a reason that a skip can quote.
#![allow(unsafe_code)]

mod ending;
mod fault;
#[cfg(unix)]
mod linux;
mod object_length;
mod programs;
mod signal;
#[cfg(windows)]
mod windows;

pub use ending::{NotStopped, Termination};
pub use fault::{Fault, Margin};
#[cfg(unix)]
use linux as system;
pub use object_length::shared_object_at;
pub use programs::find_program;
pub use signal::Signal;
pub use system::address_space::{is_set_aside, was_given_back};
pub use system::clock::now;
pub use system::code::SharedObject;
pub use system::crash::{crash_as_on_a_bad_access, make_room_for_crashes, observe_crashes};
pub use system::custody::{Custody, keeper_main};
pub use system::debugger::{DEBUGGER_SIGNAL, WHY_NO_DEBUGGER, is_traced, places_in_files, stop_in_debugger};
pub use system::embedded::{flush_c_output_by_line, in_forked_child, spawn_runtime_thread};
pub use system::fork::{fork, remap};
pub use system::futex::Futex;
pub use system::host::{host_name, split_command};
pub use system::labelled_file::LabelledFile;
pub use system::machine_wide::{machine_wide_folder, open_for_everybody};
pub use system::pages::{Pages, PagesName};
pub use system::private_folder::create_private_folder;
pub use system::shared_file::shared_file;
pub use system::stop_signals::on_stop_signals;
pub use system::this_process::{
    allow_tracing_by, at_exit, descriptor_count, exit, exit_without_handlers, resident_bytes,
    stop_until_resumed, thread_count, write_to_stdout,
};
pub use system::thread::{THREAD_LIMITS, Thread, thread_id};
pub use system::thread_control::{SuspendedThread, ThreadHandle, WHY_THREADS_DO_NOT_STOP, live_threads};
pub use system::virtual_memory::{Backing, Reserved};
pub use system::{c_library, children, fiber, files, loader, signals};
#[cfg(windows)]
use windows as system;

/// For facts that are not the system's own and still differ with it, such as what a vendor calls a library.
pub const fn on_linux_or_windows<T: Copy>(linux: T, windows: T) -> T {
    if cfg!(windows) { windows } else { linux }
}
