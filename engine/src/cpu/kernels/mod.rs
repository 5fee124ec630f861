//! The kernel executor. It knows nothing of streams, handles or devices.

mod fiber;
mod grid;
mod image;
mod thread_storage;

pub use grid::Launch;
pub use image::{Code, Image, KERNEL_TABLE, VARIABLE_TABLE};
