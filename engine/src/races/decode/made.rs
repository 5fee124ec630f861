//! A recorded call.

use crate::effects::{self, Output};
use crate::explain::Notation;
use crate::program::{Argument, Call};
use crate::races::script::Actor;

/// A call with the values that it was given.
#[derive(Clone, Copy)]
pub struct Made<'a> {
    pub call: &'a Call,
    pub notation: Notation<'a>,
    pub site: u32,
    pub serial: u64,
    /// Its function with its arguments. The words go on with those of a kernel that it launches.
    pub given: effects::Call<'a>,
    pub process: u32,
    pub actor: Actor,
    /// Whether it saves its success or its status in a name that some condition reads.
    pub is_answer_used: bool,
}

impl Made<'_> {
    /// The scenario's name for an output, or an empty one.
    pub fn name_of(self, output: Output) -> String {
        let variable = match &self.call.arguments[output.position] {
            &Argument::Held(first) => Some(self.notation.variable(first)),
            other => {
                other.saved_at().or_else(|| other.saved_field()).map(|place| self.notation.variable_of(place))
            }
        };
        variable.map_or(String::new(), |variable| variable.name.clone())
    }
}
