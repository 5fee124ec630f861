//! Reads the typed arguments and results of a `call`.

use crate::api::types::HandleKind;
use crate::expr::{Expr, Place, Scalar, Type};
use crate::limits;
use crate::lowering::{Buffer, Emit, Field, Fields, Kind, Lowering};
use crate::ops::data;
use crate::ops::kernels::arguments;
use crate::program::{Argument, CValue};
use crate::scope::{Binding, Column, Kernel, Memory, Resource, ResourceKind};
use crate::span::Checked;
use crate::spec::Node;

/// The ways to build an argument from something else.
const FORMS: [&str; 5] = ["text", "struct", "ref", "out", "bytes"];
const OPTIONS: [Field; 2] = [Field::save(""), Field::optional("size", Kind::Size, "")];

/// For a hint. `long` is left out, since its size differs between systems.
const C_NAMES: [(&str, &str); 10] = [
    ("int", "i32"),
    ("unsigned", "u32"),
    ("size_t", "u64"),
    ("float", "f32"),
    ("double", "f64"),
    ("void*", "pointer"),
    ("int32_t", "i32"),
    ("uint32_t", "u32"),
    ("int64_t", "i64"),
    ("uint64_t", "u64"),
];

/// A type that a name can hold.
#[derive(Clone, Copy)]
enum Plain {
    Number(Scalar),
    Pointer,
    Handle(HandleKind),
    Buffer(Memory),
}

impl Plain {
    fn all() -> impl Iterator<Item = (String, Self)> {
        let numbers = Scalar::ALL.into_iter().filter(|scalar| !scalar.is_short_float());
        let numbers = numbers.map(|scalar| (scalar.name().to_owned(), Self::Number(scalar)));
        let handles = HandleKind::ALL.iter().map(|&kind| (kind.word(), Self::Handle(kind)));
        let buffers = [Memory::Device, Memory::Pinned, Memory::Pageable, Memory::Managed]
            .map(|memory| (memory.name().to_owned(), Self::Buffer(memory)));
        numbers.chain([("pointer".to_owned(), Self::Pointer)]).chain(handles).chain(buffers)
    }
}

/// The resources that a call creates, with each buffer's `size`, which may use the call's other outputs.
#[derive(Default)]
pub(super) struct Outputs<'n>(Vec<(Resource, Option<&'n Node>)>);

/// Where a value stands.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// The function gets a copy.
    Passed,
    /// The function can write it.
    Written,
}

pub(super) fn c_argument<'n>(
    lowering: &mut Lowering,
    node: &'n Node,
    outputs: &mut Outputs<'n>,
) -> Checked<CValue> {
    c_value(lowering, node, Access::Passed, outputs)
}

/// `returns: TYPE`, with the step's `save`. `others` are the other words that could stand there.
pub(super) fn c_result<'n>(
    lowering: &mut Lowering,
    name: &Node,
    others: &[&str],
    save: Option<&'n Node>,
    outputs: &mut Outputs<'n>,
) -> Checked<CValue> {
    let mut options = Fields::new(name.span);
    if let Some(save) = save {
        options.set("save", save);
    }
    let plain = plain_type(lowering, name, others)?;
    plain_value(lowering, plain, Expr::Constant(0), &options, outputs)
}

/// `returns: {TYPE: …}`.
pub(super) fn c_described_result<'n>(
    lowering: &mut Lowering,
    node: &'n Node,
    outputs: &mut Outputs<'n>,
) -> Checked<CValue> {
    fn is_returnable(value: &CValue) -> bool {
        match value {
            CValue::Number { value, .. } | CValue::Pointer { value, .. } => value.as_constant() == Some(0),
            CValue::Bytes { from, .. } => from.is_none(),
            CValue::List(_) => false,
            CValue::Struct(inner) => inner.fields.iter().all(|field| is_returnable(&field.value)),
        }
    }
    let value = c_value(lowering, node, Access::Written, outputs)?;
    if !is_returnable(&value) {
        return node.fault("a result has types, but no values").help("write `{i32: , save: n}`").into();
    }
    Ok(value)
}

/// Emits what makes the outputs usable by other ops.
pub(super) fn note_created(lowering: &mut Lowering, outputs: Outputs) -> Checked<()> {
    for (resource, size) in outputs.0 {
        lowering.set(resource.place(Column::Live), Expr::Constant(1));
        if let Some(size) = size {
            let size = lowering.read().value(size, Type::Integer)?;
            lowering.set(resource.place(Column::Size), size);
        }
    }
    Ok(())
}

fn c_value<'n>(
    lowering: &mut Lowering,
    node: &'n Node,
    access: Access,
    outputs: &mut Outputs<'n>,
) -> Checked<CValue> {
    let Some(entries) = node.as_map() else { return untyped(lowering, node) };
    let (mut options, mut typed) = (Fields::new(node.span), Vec::new());
    for entry in entries {
        match OPTIONS.iter().find(|option| option.name == entry.name().text) {
            Some(option) => options.set(option.name, &entry.value),
            None => typed.push(entry),
        }
    }
    let [entry] = typed[..] else {
        let at = typed.get(1).map_or(node, |second| &second.key);
        return at.fault("expected one type with its value, and perhaps `save` or `size`").into();
    };
    let (form, inner) = (entry.name().text, &entry.value);
    let refuse = |option: &str, reason: &str| -> Checked<()> {
        options.get(option).map_or(Ok(()), |node| node.fault(format!("`{option}` {reason}")).into())
    };
    if FORMS.contains(&form) && form != "out" {
        refuse("save", &format!("goes beside a number's or a handle's type, not beside `{form}`"))?;
        if form != "bytes" {
            refuse("size", &format!("means nothing beside `{form}`"))?;
        }
    }
    let pointer = |value| CValue::Pointer { value, save: None };
    Ok(match form {
        "text" => pointer(Argument::Text(lowering.read().template(inner)?)),
        "ref" => pointer(Argument::Reference(Box::new(c_value(lowering, inner, Access::Written, outputs)?))),
        "out" => {
            let plain = plain_type(lowering, inner, &[])?;
            pointer(Argument::Reference(Box::new(plain_value(
                lowering,
                plain,
                Expr::Constant(0),
                &options,
                outputs,
            )?)))
        }
        "struct" => match inner.list("a list of fields")? {
            [] => return inner.fault("a struct needs a field").into(),
            fields => CValue::stated_struct(
                fields
                    .iter()
                    .map(|field| c_value(lowering, field, access, outputs))
                    .collect::<Checked<_>>()?,
            ),
        },
        "bytes" => bytes(lowering, inner, &options)?,
        _ => {
            let plain = plain_type(lowering, &entry.key, &FORMS)?;
            if access == Access::Passed {
                refuse("save", "needs a value that the function can write: use `out` or `ref`")?;
            }
            let value = match plain {
                _ if inner.is_empty() => Expr::Constant(0),
                Plain::Number(scalar) => arguments::number(lowering, inner, scalar)?,
                _ => address(lowering, inner, plain)?,
            };
            plain_value(lowering, plain, value, &options, outputs)?
        }
    })
}

/// A handle, a buffer or a file, which brings its own type.
fn untyped(lowering: &mut Lowering, node: &Node) -> Checked<CValue> {
    if node.as_list().is_some() {
        let fault = node.fault("a `call` does not know what C type this list has");
        return fault
            .help(
                "write a struct with each member's type: `{struct: [{i32: 1}, {i32: 2}]}`\n\
                 for a pointer to a struct or to an array, put that inside `{ref: …}`",
            )
            .into();
    }
    if let Some(written) = node.as_scalar()
        && let Ok(value) = lowering.read().typed(written)
    {
        let stated = arguments::with_likely_type(lowering, &value, written.text, Scalar::F64, "pointer");
        let fault = node.fault("a `call` does not know what type this value has");
        return fault.help(format!("state its type, as in `{stated}`")).into();
    }
    Ok(match anything_with_a_handle(lowering, node)? {
        Binding::Resource(file) if file.kind == ResourceKind::File => {
            CValue::Number { scalar: Scalar::I32, value: file.load(Column::Handle).into(), save: None }
        }
        binding => CValue::Pointer { value: address_of(binding, Plain::Pointer).into(), save: None },
    })
}

fn anything_with_a_handle(lowering: &mut Lowering, node: &Node) -> Checked<Binding> {
    let fits = |known: &Binding| matches!(known, Binding::Null) || known.resource_kind().is_some();
    lowering.names().reference(node, "handle or buffer", &fits)
}

/// An integer is taken as the address itself.
fn address(lowering: &mut Lowering, node: &Node, wanted: Plain) -> Checked<Expr> {
    match lowering.read().value(node, Type::Integer) {
        Ok(raw) => Ok(raw),
        Err(_) => Ok(address_of(anything_with_a_handle(lowering, node)?, wanted)),
    }
}

fn bytes(lowering: &mut Lowering, node: &Node, options: &Fields) -> Checked<CValue> {
    let written = options.get("size").ok_or_else(|| options.fault("`bytes` needs `size`"))?;
    let size = match lowering.read().count(written, limits::C_BYTES, "bytes in an argument")? {
        0 => return written.fault("C has no array of 0 bytes").into(),
        size => size,
    };
    let mut fields = Fields::new(node.span);
    fields.set("buffer", node);
    fields.set("size", written);
    let is_zeroed = node.is_empty() || lowering.names().buffer(node)?.0.is_none();
    let from = (!is_zeroed).then(|| data::region(lowering, &fields, "size")).transpose()?;
    Ok(CValue::Bytes { size, from: from.map(Box::new) })
}

/// `others` are the other words that could stand here.
fn plain_type(lowering: &mut Lowering, node: &Node, others: &[&str]) -> Checked<Plain> {
    let word = lowering.read().word(node, "a type")?;
    let word = word.excerpt();
    if let Some((_, plain)) = Plain::all().find(|(name, _)| name == word.text) {
        return Ok(plain);
    }
    if Scalar::from_name(word.text).is_some_and(Scalar::is_short_float) {
        let fault = word.fault(format!("a `call` has no `{}`, since C has no one way to pass it", word.text));
        return fault.help("write its bits as a `u16`, or pass a buffer that holds it").into();
    }
    if let Some((_, own)) = C_NAMES.iter().find(|(in_c, _)| *in_c == word.text) {
        return word.fault(format!("unknown type `{}`", word.text)).help(format!("write `{own}`")).into();
    }
    let names = Plain::all().map(|(name, _)| name).chain(others.iter().map(ToString::to_string));
    lowering.read().unknown_word(word, "type", &names.collect::<Vec<_>>()).into()
}

fn plain_value<'n>(
    lowering: &mut Lowering,
    plain: Plain,
    value: Expr,
    options: &Fields<'n>,
    outputs: &mut Outputs<'n>,
) -> Checked<CValue> {
    let (name, size, value) = (options.get("save"), options.get("size"), Argument::from(value));
    match (matches!(plain, Plain::Buffer(_)) && name.is_some(), size) {
        (true, None) => {
            let fault = options.fault("a buffer that a call makes needs `size`");
            return fault
                .help("write `{out: device, save: b, size: 4KiB}`, or `returns: {device: , …}`")
                .into();
        }
        (false, Some(size)) => {
            return size.fault("`size` is for `bytes`, and for a buffer that is saved").into();
        }
        _ => {}
    }
    let kind = match plain {
        Plain::Number(scalar) => {
            return Ok(CValue::Number {
                scalar,
                value,
                save: saved(lowering, options, scalar.saved_type(), scalar.name())?,
            });
        }
        Plain::Pointer => {
            return Ok(CValue::Pointer { value, save: saved(lowering, options, Type::Integer, "pointer")? });
        }
        Plain::Handle(HandleKind::Kernel) => ResourceKind::Kernel(Kernel::UNKNOWN),
        Plain::Handle(kind) => ResourceKind::Handle(kind),
        Plain::Buffer(memory) => ResourceKind::Buffer(memory),
    };
    let save = name.map(|name| -> Checked<Place> {
        let mut fields = Fields::new(name.span);
        fields.set("name", name);
        let resource = lowering.resources().create(&fields, kind)?;
        outputs.0.push((resource.clone(), size));
        Ok(resource.place(Column::Handle))
    });
    Ok(CValue::Pointer { value, save: save.transpose()? })
}

fn saved(
    lowering: &mut Lowering,
    options: &Fields,
    value_type: Type,
    c_type: &'static str,
) -> Checked<Option<Place>> {
    let place = lowering.names().saved(options, value_type)?;
    if let Some(Place::Slot(slot)) = place {
        lowering.scope().doubts.note_saved_type(slot, c_type);
    }
    Ok(place)
}

/// A mapped buffer and a file have two each, and the type picks.
fn address_of(binding: Binding, wanted: Plain) -> Expr {
    match (binding, wanted) {
        (Binding::Resource(file), Plain::Handle(HandleKind::FileHandle))
            if file.kind == ResourceKind::File =>
        {
            file.load(Column::Companion)
        }
        (Binding::Resource(buffer), Plain::Buffer(Memory::Device)) => Buffer(Some(buffer)).device_address(),
        (Binding::Resource(resource), _) => resource.value(),
        (Binding::Handle(_, value), _) => value,
        (Binding::StandardStream(stream), _) => Expr::Constant(stream.0 as u64),
        _ => Expr::Constant(0),
    }
}
