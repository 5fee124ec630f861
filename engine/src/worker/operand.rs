//! How a prepared call gets each of its words.

use super::callbacks::CallbackStep;
use super::images::Unreadable;
use crate::expr::{Expr, Place, Scalar, Slot, Template};
use crate::program::Region;

pub enum Operand {
    Known(u64),
    Loaded { slot: Slot, offset: u64 },
    Staged(Staged),
}

/// An argument that takes work at each call.
pub enum Staged {
    Value(&'static Expr),
    /// With the value that its word starts as.
    Output(Expr),
    /// With its number among the call's texts.
    Text(usize, &'static Template),
    Path(usize, &'static Template),
    Lasting(&'static Expr),
    LateOutput(&'static Place),
    /// A struct or an array in the frame, and how many of its words start as zero.
    Held(Slot, u32),
    Block(Block),
    /// Numbers and pointers only. With a struct among them, they are a block.
    KernelArguments(Vec<Expr>),
    Callback(&'static CallbackStep),
    /// Fails the step, which may never be reached.
    Unreadable(Unreadable),
}

/// Values in memory that starts as zeros, with all that they point at. The argument's word is its address.
#[derive(Default)]
pub struct Block {
    pub bytes: usize,
    /// Each with its offset.
    pub contents: Vec<(usize, Content)>,
    pub saves: Vec<(usize, Scalar, &'static Place)>,
}

pub enum Content {
    /// So many of a word's low bytes.
    Word(usize, Operand),
    /// The address of another offset.
    Address(usize),
    Bytes(&'static Region),
    Constant(&'static [u8]),
    /// So many bytes of the frame.
    Held(Slot, u32),
}
