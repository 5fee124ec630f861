//! Finds a thread that uses one of the main thread's names while it is still null.
//!
//! No object shows that mistake, and the run may end before the step that would have made one.

use std::collections::HashMap;

use crate::api::Status;
use crate::explain::Notation;
use crate::expr::{Expr, Slot};
use crate::program::{Action, Argument, Call, Holds, Program, Variable};

/// By first slot: the main thread's buffers and handles that no call has made yet, each with the site that will.
pub struct Unmade(HashMap<Slot, u32>);

impl Unmade {
    pub fn of(program: &Program) -> Self {
        let (notation, mut sites) =
            (Notation { program, main: &program.main, body: &program.main }, HashMap::new());
        for step in program.main.every_step().into_iter().rev() {
            if let Action::Call(call) = &step.action {
                sites.extend(made_by(call, notation).map(|slot| (slot, step.site)));
            }
        }
        Self(sites)
    }

    /// The call has returned, so its names are as the scenario means them to be, even after a refusal.
    pub fn note_return(&mut self, call: &Call, notation: Notation) {
        if std::ptr::eq(notation.main, &notation.program.main) {
            made_by(call, notation).for_each(|slot| _ = self.0.remove(&slot));
        }
    }

    /// One that a step uses, with the site that will make it.
    pub fn used_by<'a>(&self, action: &Action, notation: Notation<'a>) -> Option<(&'a Variable, u32)> {
        let (mut slots, mut exprs) = (Vec::new(), Vec::new());
        match action {
            // One that demands its refusal is a misuse on purpose.
            Action::Call(call) if call.expect.allows(Status::SUCCESS) => {
                for argument in &call.arguments {
                    match argument.unwrapped() {
                        Argument::Slot(slot) => slots.push(*slot),
                        Argument::Value(value) => exprs.push(value),
                        _ => {}
                    }
                }
                exprs.extend(call.kernel_words().into_iter().map(|(_, value)| value));
            }
            Action::Fill { region, .. } | Action::Read { region, .. } | Action::Hash { region, .. } => {
                exprs.push(&region.address)
            }
            Action::Check(check) => exprs.push(&check.region.address),
            _ => {}
        }
        let mut variables =
            slots.into_iter().chain(exprs.into_iter().flat_map(slots_in)).map(|slot| notation.variable(slot));
        variables.find_map(|variable| Some((variable, *self.0.get(&variable.first)?)))
    }
}

/// The slots that an expression reads. An array counts as its first.
pub fn slots_in(expr: &Expr) -> Vec<Slot> {
    let own = match expr {
        Expr::Slot(slot) => Some(*slot),
        Expr::Element(element) => Some(element.first),
        _ => None,
    };
    own.into_iter().chain(expr.operands().iter().flat_map(slots_in)).collect()
}

fn made_by(call: &Call, notation: Notation) -> impl Iterator<Item = Slot> {
    let outputs =
        call.arguments.iter().filter_map(Argument::saved_at).map(move |place| notation.variable_of(place));
    outputs.filter(|it| matches!(it.holds, Holds::Pointer | Holds::Handle(_))).map(|it| it.first)
}
