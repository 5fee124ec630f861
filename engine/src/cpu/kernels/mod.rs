//! The kernel executor. It knows nothing of streams, handles or devices.

mod block;
mod fiber;
mod grid;
mod grid_barrier;
mod image;
mod thread_storage;
mod warp;

pub use grid::Launch;
pub use image::{Code, Entry, Image, KERNEL_TABLE, STAND_IN, VARIABLE_TABLE};
