//! A step's `save_status`.

use super::emitter::Emit;
use super::fields::Fields;
use super::state::Lowering;
use crate::expr::{Place, Type};
use crate::span::Checked;

/// Follows the step's op, whose fields may still read what the name meant before.
pub fn save_status(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let Some(node) = fields.get("save_status") else { return Ok(()) };
    let name = node.scalar("a name")?;
    if fields.get("save").and_then(|result| result.as_scalar()).is_some_and(|it| it.text == name.text) {
        return name.fault(format!("`save` already gives `{}` the step's result", name.text)).into();
    }
    let value_type = Type::Status(lowering.backend());
    let slot = lowering.scope().variable(name, value_type)?;
    if fields.get("expect").is_none() {
        lowering.scope().note_unjudged_status(name, slot);
    }
    // There is none if the step skips its case, or never runs.
    if let Some(call) = lowering.judged_call() {
        call.status = Some(Place::Slot(slot));
    }
    Ok(())
}
