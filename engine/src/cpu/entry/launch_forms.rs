//! What the cooperative and extended launches add to a plain one.

use super::{events, kernel_queries};
use crate::api::constants::launch_attribute;
use crate::api::structs::{Dim3, LaunchAttribute};
use crate::api::types::Stream;
use crate::api::{Backend, Status};
use crate::cpu::limits::MULTIPROCESSORS;
use crate::cpu::result::{self, Result, require, unmodelled};
use crate::cpu::state::Runtime;
use crate::effects::{Call, Dimensions, Manner};

/// `launch` makes the launch of a grid and a block, and is told whether it is cooperative.
pub fn launch_in(
    manner: Manner,
    runtime: &Runtime,
    call: Call,
    shape: [Dimensions; 2],
    shared: usize,
    stream: Stream,
    launch: impl FnOnce([Dimensions; 2], bool) -> Result,
) -> Result {
    let [mut grid, block] = shape.map(|dimensions| match dimensions {
        Dimensions::Given(extents) => extents,
        Dimensions::Dim3(at) => call.read(at).map_or([0; 3], |Dim3 { x, y, z }| [x, y, z]),
    });
    if manner.is_unordered {
        return Err(unmodelled("a launch that may overtake others"));
    }
    if manner.counts_threads {
        grid = blocks_for(grid, block)?;
    }
    let is_cooperative = is_cooperative(manner, call)?;
    if is_cooperative {
        let count = |extents: [u32; 3]| extents.into_iter().fold(1, u32::saturating_mul);
        let fitting = kernel_queries::fitting_blocks(count(block), shared) * MULTIPROCESSORS;
        // A block that fits nowhere is the plain launch's to refuse.
        require(fitting == 0 || count(grid) <= fitting, Status::COOPERATIVE_LAUNCH_TOO_LARGE)?;
    }
    let record = |event: Option<_>| event.map_or(Ok(()), |event| events::record(runtime, event, stream, 0));
    record(manner.events[0])?;
    launch([grid, block].map(Dimensions::Given), is_cooperative)?;
    record(manner.events[1])
}

fn blocks_for(threads: [u32; 3], block: [u32; 3]) -> Result<[u32; 3]> {
    if threads.into_iter().zip(block).any(|(all, each)| all.checked_rem(each).is_some_and(|rest| rest != 0)) {
        return Err(unmodelled("a last block that is not full"));
    }
    Ok(std::array::from_fn(|axis| threads[axis].checked_div(block[axis]).unwrap_or(0)))
}

fn is_cooperative(manner: Manner, call: Call) -> Result<bool> {
    let Some(items) = manner.attributes else { return Ok(manner.is_cooperative) };
    let mut is_cooperative = false;
    for LaunchAttribute { id, val, .. } in call.read_items(items).ok_or(Status::INVALID_VALUE)? {
        match id as u32 {
            // A priority has no effect here, and attribute 0 is one to pass over.
            id if id == 0 || id == launch_attribute::PRIORITY.value(Backend::Cpu) => {}
            id if id == launch_attribute::COOPERATIVE.value(Backend::Cpu) => {
                is_cooperative = val.cooperative() != 0
            }
            id => return Err(refusal_of(id as i32)),
        }
    }
    Ok(is_cooperative)
}

/// For an attribute of a launch or a stream that is not modelled, or is none.
pub fn refusal_of(attribute: i32) -> Status {
    result::refusal_of(&launch_attribute::TYPE, attribute, Status::INVALID_VALUE)
}
