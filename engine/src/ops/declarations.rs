//! The keys that declare a thread's resources. Each is a short form of the op that creates the same thing.

use super::{device, files, kernels, memory, streams};
use crate::api::types::HandleKind;
use crate::expr::{Expr, Type, Typed};
use crate::limits;
use crate::lowering::{Declaring, Emit, Field, Fields, Kind, Lowering, Op, declarations};
use crate::program::{Action, Holds, Repeat};
use crate::scope::{Binding, Memory, Owner, Resource, ResourceKind};
use crate::span::Checked;
use crate::spec::{Entry, Node};

/// The keys that declare a thread's resources, in the order of creation.
pub const KEYS: [Field; 7] = [
    Field::optional(
        "device",
        Kind::Integer,
        "The index of the device to make current, before the other resources are created.",
    ),
    Field::optional("streams", Kind::Resources(streams::CREATE_STREAM.fields), "Streams to create."),
    Field::optional("events", Kind::Resources(streams::CREATE_EVENT.fields), "Events to create."),
    Field::optional("buffers", Kind::Resources(memory::ALLOC.fields), "Buffers to allocate."),
    Field::optional("kernels", Kind::Resources(kernels::DECLARATION.fields), "Kernels to load."),
    Field::optional("files", Kind::Resources(files::OPEN.fields), "Files to open."),
    Field::optional(
        "handles",
        Kind::Map(&Kind::Fields(HANDLES)),
        "Names for handles and buffers, or for arrays of them. Nothing is created until a step, on any \
         thread, creates it.",
    ),
];

pub const HANDLES: &[Field] = &[
    Field::required(
        "kind",
        Kind::Text,
        "The type of handle as the runner's messages name it, with `_` for each space, such as `graph_node`. \
         For a buffer, write `device_buffer`, `pinned_buffer` or `managed_buffer`.",
    ),
    Field::optional("count", Kind::Integer, "Makes the name an array with room for this many elements."),
];

const COUNT: Field = Field::optional(
    "count",
    Kind::Integer,
    "Makes an array of this many. Write `name(i)` for one element. In the other options, `index` is the \
     element's position.",
);

/// What a declaration takes, given the fields of the op that creates the same thing.
pub fn declared_options(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    fields[1..].iter().filter(|field| field.name != Field::OUT.name).chain([&COUNT])
}

/// Emits the creation of what a file, a thread group or a `spawn` declares.
pub fn create_declared(lowering: &mut Lowering, owner: &Fields) {
    if let Some(node) = owner.get("device") {
        lowering.attempt(|lowering| {
            lowering.at_declaration(node.span, "device", |lowering| device::set_device(lowering, node))
        });
    }
    let ops = [
        &streams::CREATE_STREAM,
        &streams::CREATE_EVENT,
        &memory::ALLOC,
        &kernels::DECLARATION,
        &files::OPEN,
    ];
    for (key, op) in KEYS[1..].iter().zip(ops) {
        for (name, options) in owner.get(key.name).map(declarations).unwrap_or_default() {
            lowering.attempt(|lowering| {
                lowering.at_declaration(name.span, op.name, |lowering| {
                    declare(lowering, key.name, op, name, options)
                })
            });
            lowering.resources().declare_next(None);
            if let Some(name) = name.as_scalar() {
                lowering.scope().excuse(name.text);
            }
        }
    }
    let arrays = owner.get("handles").and_then(|node| lowering.attempt(|_| node.map("a map of names")));
    for entry in arrays.unwrap_or_default() {
        lowering.attempt(|lowering| declare_handles(lowering, entry));
        lowering.scope().excuse(entry.name().text);
    }
}

fn declare_handles(lowering: &mut Lowering, entry: &Entry) -> Checked<()> {
    let fields = Fields::read_map("handles", entry.key.span, &entry.value, HANDLES.iter());
    let handles = HandleKind::ALL.iter().map(|&kind| (kind.word(), ResourceKind::of_handle(kind)));
    let buffers = [Memory::Device, Memory::Pinned, Memory::Managed]
        .map(|memory| (format!("{}_buffer", memory.name()), ResourceKind::Buffer(memory)));
    let (words, mut kinds): (Vec<_>, Vec<_>) = handles.chain(buffers).unzip();
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let kind =
        kinds.swap_remove(lowering.read().choice(&fields.verify()?["kind"], "kind of handle", &words)?);
    let length =
        fields.map("count", |node| lowering.read().count(node, limits::SLOTS, "values in a thread"))?;
    let mut resource = Resource::allocate(lowering.scope().frame(), entry.name(), kind, length)?;
    resource.is_common = length.is_none();
    let binding = if resource.is_common { Binding::Resource(resource) } else { Binding::Array(resource) };
    lowering.scope().declare(entry.name(), binding)
}

fn declare(lowering: &mut Lowering, key: &str, op: &Op, name: &Node, options: &Node) -> Checked<()> {
    let mut fields = Fields::read_map(key, name.span, options, declared_options(op.fields));
    fields.set("name", name);
    let Some(count) = fields.verify()?.get("count") else {
        lowering.resources().declare_next(Some(Declaring::One));
        return (op.lower)(lowering, &fields);
    };
    let length = lowering.read().count(count, limits::SLOTS, "values in a thread")?;
    let index = lowering.temporary("index", Holds::Value(Type::Integer))?;
    lowering.resources().declare_next(Some(Declaring::Array { length, index }));

    lowering.scope().enter(Owner::Inner);
    lowering.scope().bind("index", Binding::Value(Typed::new(Type::Integer, Expr::Slot(index))));
    let steps = lowering.collect_block(|lowering| (op.lower)(lowering, &fields));
    let array = lowering.scope().find(name.scalar("a name")?.text).cloned();
    lowering.scope().leave();

    let times = Some(Expr::Constant(length.into()));
    lowering.emit(Action::Repeat(Box::new(Repeat { times, duration: None, until: None, index, steps })));
    match array {
        Some(array @ Binding::Array(_)) => lowering.scope().declare(name.scalar("a name")?, array),
        _ => Ok(()),
    }
}
