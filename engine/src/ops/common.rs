//! The fields that several families have, and how they are read.

use crate::api::Function;
use crate::api::types::HandleKind;
use crate::expr::{Domain, Expr, Operator, Place, Scalar};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Reader};
use crate::program::Argument;
use crate::scope::Scope;
use crate::span::Checked;
use crate::spec::Node;

pub const STREAM: Field = Field::optional(
    "stream",
    Kind::Handle("stream"),
    "The stream. The default is the null stream, which is written `default`.",
);
pub const SIZE: Field = Field::optional(
    "size",
    Kind::Size,
    "The number of bytes. The default is the rest of the buffer after its offset. With two buffers, it is \
     the smaller of the two.",
);
pub const BUFFER: Field = Field::required("buffer", Kind::Handle("buffer"), "The buffer.");
pub const IF_ASYNC: Field = Field::optional(
    "stream",
    Kind::Handle("stream"),
    "The stream. With it, the step calls the asynchronous function. Without it, the step calls the \
     synchronous one.",
);

pub const TO: Field = Field::required("to", Kind::Handle("buffer"), "The destination.");
pub const FROM: Field = Field::required("from", Kind::Handle("buffer"), "The source.");
pub const DEVICE: Field = Field::optional("device", Kind::Integer, "The device's index. The default is 0.");

/// [`STREAM`], for a driver function. A stream that was created knows its context; the standard ones take the thread's.
pub fn driver_stream(lowering: &mut Lowering, fields: &Fields) -> Checked<Argument> {
    let stream = lowering.names().stream(fields)?;
    if matches!(stream, Argument::Constant(_) | Argument::Named(..)) {
        lowering.bind_context()?;
    }
    Ok(stream)
}

/// Calls the synchronous function, or with a `stream` the asynchronous one, which takes it last.
pub fn call_either(
    lowering: &mut Lowering,
    fields: &Fields,
    [synchronous, asynchronous]: [Function; 2],
    mut arguments: Vec<Argument>,
) -> Checked<()> {
    let stream = fields.map("stream", |node| lowering.names().handle(node, HandleKind::Stream))?;
    let function = if stream.is_some() { asynchronous } else { synchronous };
    arguments.extend(stream);
    lowering.call(function, arguments);
    Ok(())
}

/// A device's index.
pub fn device_index(read: &mut Reader, node: &Node) -> Checked<Expr> {
    let device = read.encoded(node, Scalar::I32)?;
    read.scope.sees_every_device |= device != Expr::Constant(0);
    Ok(device)
}

/// What [`DEVICE`] gives.
pub fn device_or_first(read: &mut Reader, fields: &Fields) -> Checked<Expr> {
    Ok(fields.map("device", |node| device_index(read, node))?.unwrap_or(Expr::Constant(0)))
}

/// The text that stands for a number which the runtime gives, to be saved at `saved`.
pub fn name_of_number(
    scope: &mut Scope,
    saved: Option<&Place>,
    number: &Expr,
    names: impl DoubleEndedIterator<Item = (u64, String)> + Clone,
    otherwise: &str,
) -> Expr {
    if let Some(Place::Slot(slot)) = saved {
        let words = names.clone().map(|(_, name)| name).chain([otherwise.to_owned()]);
        scope.doubts.note_saved_words(*slot, words);
    }
    let mut text = |text: &str| Expr::Constant(scope.text(text).into());
    names.rev().fold(text(otherwise), |rest, (value, name)| {
        number
            .clone()
            .binary(Operator::Equal, Domain::Integer, Expr::Constant(value))
            .choose(text(&name), rest)
    })
}
