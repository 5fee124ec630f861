//! Device memory whose rows each start at a round address.

use crate::api::structs::{Extent3D, PitchedPtr};
use crate::api::{Memory, Status};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;

const PITCH_ALIGNMENT: usize = 512;

/// Memory with no bytes is null, and has no pitch.
pub fn allocate(
    runtime: &Runtime,
    pointer: &mut usize,
    pitch: &mut usize,
    width: usize,
    rows: usize,
) -> Result {
    let padded = width.checked_next_multiple_of(PITCH_ALIGNMENT).ok_or(Status::INVALID_VALUE)?;
    *pointer =
        runtime.allocate(runtime.current_device(), padded.saturating_mul(rows), Memory::Device, None)?;
    *pitch = if rows == 0 { 0 } else { padded };
    Ok(())
}

pub fn allocate_for_elements(
    runtime: &Runtime,
    pointer: &mut usize,
    pitch: &mut usize,
    width: usize,
    rows: usize,
    element: u32,
) -> Result {
    require([4, 8, 16].contains(&element) && width > 0 && rows > 0, Status::INVALID_VALUE)?;
    allocate(runtime, pointer, pitch, width, rows)
}

pub fn allocate_in_3d(runtime: &Runtime, memory: &mut PitchedPtr, extent: Extent3D) -> Result {
    let rows = extent.height.saturating_mul(extent.depth);
    allocate(runtime, &mut memory.ptr, &mut memory.pitch, extent.width, rows)?;
    (memory.xsize, memory.ysize) = (extent.width, extent.height);
    Ok(())
}
