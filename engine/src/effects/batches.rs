//! The copies that one call queues together.

use super::bytes::Bytes;
use super::call::{Call, Items};
use super::copies::{Copying, Refusal, Result, block, fitted, number, require};
use super::effect::{Form, SourceAccess};
use crate::api::constants::{access_order, copy_flag, direction, operand_type};
use crate::api::structs::{BatchedCopy3D, CopyAttributes, CopyOperand, Extent3D, PitchedPtr, Position};
use crate::api::{Argument, Status};

#[derive(Clone, Copy, Debug)]
pub enum Batch {
    /// Each of `attributes` holds from the copy that `firsts` gives for it.
    Plain {
        destinations: Items,
        sources: Items,
        sizes: Items,
        attributes: Items,
        firsts: Items,
    },
    In3D {
        copies: Items,
        flags: u64,
    },
}

impl Batch {
    pub fn copies(self, call: Call) -> Result<Vec<(Copying, Form)>> {
        match self {
            Self::Plain { destinations, sources, sizes, attributes, firsts } => {
                let [destinations, sources, sizes, firsts] =
                    [destinations, sources, sizes, firsts].map(|items| some::<usize>(call, items));
                let (attributes, firsts, sizes) =
                    (some::<CopyAttributes>(call, attributes)?, firsts?, sizes?);
                let are_in_order = firsts[0] == 0 && firsts.is_sorted_by(|one, next| one < next);
                require(are_in_order && firsts[firsts.len() - 1] < sizes.len(), Status::INVALID_VALUE)?;
                let ends = destinations?.into_iter().zip(sources?).zip(sizes).enumerate();
                ends.map(|(index, ((to, from), size))| {
                    let own = attributes[firsts.partition_point(|&first| first <= index) - 1];
                    one(Bytes::row(to, size), Bytes::row(from, size), own.srcAccessOrder, own.flags)
                })
                .collect()
            }
            Self::In3D { copies, flags } => {
                require(flags == 0, Status::INVALID_VALUE)?;
                let each = |BatchedCopy3D { src, dst, extent, srcAccessOrder, flags }| {
                    one(operand(dst, extent)?, operand(src, extent)?, srcAccessOrder, flags)
                };
                some(call, copies)?.into_iter().map(each).collect()
            }
        }
    }
}

/// A batch has no empty list.
fn some<T: Argument>(call: Call, items: Items) -> Result<Vec<T>> {
    Ok(call.read_items(items).filter(|items| !items.is_empty()).ok_or(Status::INVALID_VALUE)?)
}

fn one(to: Bytes, from: Bytes, order: i32, flags: u32) -> Result<(Copying, Form)> {
    const STREAM: i32 = number(access_order::STREAM);
    const DURING_CALL: i32 = number(access_order::DURING_API_CALL);
    const ANY: i32 = number(access_order::ANY);
    let access = match order {
        STREAM => SourceAccess::InStream,
        DURING_CALL => SourceAccess::DuringCall,
        ANY => SourceAccess::Any,
        _ => return Err(Status::INVALID_VALUE.into()),
    };
    let known_flags = number(copy_flag::PREFER_OVERLAP_WITH_COMPUTE) as u32;
    require(flags & !known_flags == 0 && to.span() > 0, Status::INVALID_VALUE)?;
    Ok((Copying::new(to, from, number(direction::DEFAULT)), Form::Batched(access)))
}

fn operand(operand: CopyOperand, extent: Extent3D) -> Result<Bytes> {
    if operand.r#type == number(operand_type::ARRAY) {
        return Err(Refusal::Array);
    }
    require(operand.r#type == number(operand_type::POINTER), Status::INVALID_VALUE)?;
    let given = operand.op.ptr();
    let memory = PitchedPtr { ptr: given.ptr, pitch: given.rowLength, xsize: 0, ysize: given.layerHeight };
    Ok(block(fitted(memory, Position::ORIGIN, extent)?, Position::ORIGIN, extent))
}
