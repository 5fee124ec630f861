//! A step in the form that the interpreter runs.

use super::call::PreparedCall;

use crate::program::Action;

pub type Instructions = &'static [Instruction];

pub struct Instruction {
    pub site: u32,
    pub action: &'static Action,
    /// Present if the action is a call.
    pub call: Option<Box<PreparedCall>>,

    /// The steps inside the action.
    pub inner: Instructions,
    /// With one, the instruction does only that around its inner steps.
    pub wrapper: Option<Wrapper>,
}

#[derive(Clone, Copy)]
pub enum Wrapper {
    Break,
    Trace,
    Pause,
    Record,
    /// Around the steps of an `If`.
    RecordBranch,
    /// Around the call itself, which it makes.
    ObserveCall,
    ObserveMemory,
}
