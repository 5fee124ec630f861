//! The Windows half, one topic a file. The Linux half documents what each item promises.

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
mod win32;
