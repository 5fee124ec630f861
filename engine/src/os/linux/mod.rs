//! The Linux half, one topic a file.

pub mod clock;
pub mod futex;
pub mod helper;
pub mod loader;
pub mod private_folder;
pub mod shared_file;
