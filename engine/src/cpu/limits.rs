//! The limits of a device.

use crate::api::structs::Dim3;

/// The host backs only the pages that are touched.
pub const MEMORY_BYTES: usize = 16 << 30;
pub const MAX_THREADS_PER_BLOCK: u32 = 1024;
pub const MAX_BLOCK: Dim3 = Dim3 { x: 1024, y: 1024, z: 64 };
pub const MAX_GRID: Dim3 = Dim3 { x: i32::MAX as u32, y: 65_535, z: 65_535 };
pub const MAX_SHARED_BYTES: usize = 48 << 10;
pub const DEFAULT_WARP_SIZE: u32 = 32;
/// A launch runs one block at a time, unless it is cooperative.
pub const MULTIPROCESSORS: u32 = 1;
