//! The Linux half, one topic a file.
//!
//! System calls go through rustix, which bypasses the C library and leaves `errno` alone. These go through the C library:
//!
//! - Threads, `fork`, exits, signal handlers and signal masks, since it keeps state of its own for them.
//! - Mappings and a scenario's file transfers, which a sanitizer or a profiler in `LD_PRELOAD` must see.
//! - Calls that rustix lacks, and those whose comment gives another reason.

pub mod address_space;
pub mod c_library;
pub mod children;
pub mod clock;
pub mod code;
pub mod crash;
pub mod custody;
pub mod debugger;
pub mod embedded;
pub mod fiber;
pub mod files;
pub mod fork;
pub mod futex;
pub mod host;
mod keeper;
pub mod labelled_file;
pub mod loader;
pub mod machine_wide;
pub mod pages;
pub mod private_folder;
pub mod shared_file;
pub mod signals;
pub mod stop_signals;
pub mod this_process;
pub mod thread;
pub mod thread_control;
pub mod virtual_memory;
