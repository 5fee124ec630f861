//! How many steps a case may have, and how deep they may nest, once routines and lists are expanded.

use crate::limits;
use crate::lowering::emitter::{Emit, Emitter};
use crate::span::{Checked, Diagnostic, Span};

#[derive(Default)]
pub struct Budget {
    steps: usize,
    depth: usize,
}

impl Budget {
    /// Whether going on would only add to faults that nobody will read.
    pub fn is_spent(&self, emitter: &Emitter) -> bool {
        const MOST_FAULTS: usize = 1000;
        self.steps > limits::STEPS || emitter.fault_count() > MOST_FAULTS
    }

    pub fn count_step(&mut self, span: Span) -> Checked<()> {
        self.steps += 1;
        if self.steps > limits::STEPS {
            let message = format!(
                "with routines and lists expanded, this is past the limit of {} steps",
                limits::STEPS
            );
            return Diagnostic::new(span, message).into();
        }
        Ok(())
    }

    pub fn enter_list(&mut self, span: Span) -> Checked<()> {
        if self.depth == limits::YAML_DEPTH {
            let message =
                format!("with routines expanded, this is past the depth limit of {}", limits::YAML_DEPTH);
            return Diagnostic::new(span, message).into();
        }
        self.depth += 1;
        Ok(())
    }

    pub fn leave_list(&mut self) {
        self.depth -= 1;
    }
}
