//! The Linux half, one topic a file.

pub mod clock;
pub mod futex;
pub mod shared_file;
