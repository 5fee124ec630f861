//! Reads the typed arguments and results of a `call`.

use super::handles::Buffer;
use super::native::CONVENTIONS;
use super::{Field, Fields, Kind, Lowering, data};
use crate::api::types::HandleKind;
use crate::expr::{Expr, Place, Scalar, Type};
use crate::limits;
use crate::program::{CValue, EntryPoint};
use crate::scope::{Binding, Column, Kernel, Memory, Resource, ResourceKind, Signature};
use crate::span::Checked;
use crate::spec::Node;

/// The ways to build an argument from something else.
const FORMS: [&str; 5] = ["text", "struct", "ref", "out", "bytes"];
const OPTIONS: [Field; 2] = [Field::save(""), Field::optional("size", Kind::Size, "")];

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
        let numbers = Scalar::ALL.map(|scalar| (scalar.name().to_owned(), Self::Number(scalar)));
        let handles = HandleKind::ALL.iter().map(|&kind| (kind.noun().replace(' ', "_"), Self::Handle(kind)));
        let buffers = [Memory::Device, Memory::Pinned, Memory::Pageable, Memory::Managed]
            .map(|memory| (memory.name().to_owned(), Self::Buffer(memory)));
        numbers.into_iter().chain([("pointer".to_owned(), Self::Pointer)]).chain(handles).chain(buffers)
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

impl Lowering<'_> {
    pub(super) fn c_argument<'n>(&mut self, node: &'n Node, outputs: &mut Outputs<'n>) -> Checked<CValue> {
        self.c_value(node, Access::Passed, outputs)
    }

    /// `returns: TYPE`, with the step's `save`.
    pub(super) fn c_result<'n>(
        &mut self,
        name: &Node,
        save: Option<&'n Node>,
        outputs: &mut Outputs<'n>,
    ) -> Checked<CValue> {
        let mut options = Fields::new(name.span);
        save.inspect(|save| options.set("save", save));
        let plain = self.plain_type(name, &CONVENTIONS)?;
        self.plain_value(plain, Expr::Constant(0), &options, outputs)
    }

    /// `returns: {TYPE: …}`.
    pub(super) fn c_described_result<'n>(
        &mut self,
        node: &'n Node,
        outputs: &mut Outputs<'n>,
    ) -> Checked<CValue> {
        fn is_returnable(value: &CValue) -> bool {
            match value {
                CValue::Number { value, .. } | CValue::Pointer { value, .. } => *value == Expr::Constant(0),
                CValue::Bytes { from, .. } => from.is_none(),
                CValue::Struct(fields) => fields.iter().all(is_returnable),
                CValue::Text(_) | CValue::Reference(_) => false,
            }
        }
        let value = self.c_value(node, Access::Written, outputs)?;
        if !is_returnable(&value) {
            return node.fault("a result has types, but no values").help("write `{i32: , save: n}`").into();
        }
        Ok(value)
    }

    /// Emits what makes the outputs usable by other ops.
    pub(super) fn note_created(&mut self, outputs: Outputs) -> Checked<()> {
        for (resource, size) in outputs.0 {
            self.set(resource.place(Column::Live), Expr::Constant(1));
            if let Some(size) = size {
                let size = self.value(size, Type::Integer)?;
                self.set(resource.place(Column::Size), size);
            }
        }
        Ok(())
    }

    fn c_value<'n>(&mut self, node: &'n Node, access: Access, outputs: &mut Outputs<'n>) -> Checked<CValue> {
        let Some(entries) = node.as_map() else { return self.untyped(node) };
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
        Ok(match form {
            "text" => CValue::Text(self.template(inner)?),
            "ref" => CValue::Reference(Box::new(self.c_value(inner, Access::Written, outputs)?)),
            "out" => {
                let plain = self.plain_type(inner, &[])?;
                CValue::Reference(Box::new(self.plain_value(plain, Expr::Constant(0), &options, outputs)?))
            }
            "struct" => match inner.list("a list of fields")? {
                [] => return inner.fault("a struct needs a field").into(),
                fields => CValue::Struct(
                    fields
                        .iter()
                        .map(|field| self.c_value(field, access, outputs))
                        .collect::<Checked<_>>()?,
                ),
            },
            "bytes" => self.bytes(inner, &options)?,
            _ => {
                let plain = self.plain_type(&entry.key, &FORMS)?;
                if access == Access::Passed {
                    refuse("save", "needs a value that the function can write: use `out` or `ref`")?;
                }
                let value = match plain {
                    _ if inner.is_empty() => Expr::Constant(0),
                    Plain::Number(scalar) => super::launch::number(self, inner, scalar)?,
                    _ => self.address(inner, plain)?,
                };
                self.plain_value(plain, value, &options, outputs)?
            }
        })
    }

    /// A handle, a buffer or a file, which brings its own type.
    fn untyped(&mut self, node: &Node) -> Checked<CValue> {
        if let Some(written) = node.as_scalar()
            && self.typed(written).is_ok()
        {
            let fault = node.fault("a `call` does not know what type this value has");
            return fault.help(format!("state it: `{{i32: {}}}`", written.text)).into();
        }
        Ok(match self.anything_with_a_handle(node)? {
            Binding::Resource(file) if file.kind == ResourceKind::File => {
                CValue::Number { scalar: Scalar::I32, value: file.load(Column::Handle), save: None }
            }
            binding => CValue::Pointer { value: address_of(binding, Plain::Pointer), save: None },
        })
    }

    fn anything_with_a_handle(&mut self, node: &Node) -> Checked<Binding> {
        let fits = |known: &Binding| matches!(known, Binding::Null) || known.resource_kind().is_some();
        let binding = self.reference(node, "handle or buffer", &fits)?;
        match binding.resource_kind() {
            Some(ResourceKind::Kernel(kernel)) if kernel.is_registered => {
                node.fault("a registered kernel has no handle").help("load it from a module").into()
            }
            _ => Ok(binding),
        }
    }

    /// An integer is taken as the address itself.
    fn address(&mut self, node: &Node, wanted: Plain) -> Checked<Expr> {
        match self.value(node, Type::Integer) {
            Ok(raw) => Ok(raw),
            Err(_) => Ok(address_of(self.anything_with_a_handle(node)?, wanted)),
        }
    }

    fn bytes(&mut self, node: &Node, options: &Fields) -> Checked<CValue> {
        let written = options.get("size").ok_or_else(|| options.fault("`bytes` needs `size`"))?;
        let size = match self.count(written, limits::C_BYTES, "bytes in an argument")? {
            0 => return written.fault("C has no array of 0 bytes").into(),
            size => size,
        };
        let mut fields = Fields::new(node.span);
        fields.set("buffer", node);
        fields.set("size", written);
        let is_zeroed = node.is_empty() || self.buffer(node)?.0.is_none();
        let from = (!is_zeroed).then(|| data::region(self, &fields, "size")).transpose()?;
        Ok(CValue::Bytes { size, from: from.map(Box::new) })
    }

    /// `others` are the other words that could stand here.
    fn plain_type(&mut self, node: &Node, others: &[&str]) -> Checked<Plain> {
        let word = self.word(node, "a type")?;
        let word = word.excerpt();
        if let Some((_, plain)) = Plain::all().find(|(name, _)| name == word.text) {
            return Ok(plain);
        }
        let names = Plain::all().map(|(name, _)| name).chain(others.iter().map(ToString::to_string));
        self.unknown_word(word, "type", &names.collect::<Vec<_>>())
    }

    fn plain_value<'n>(
        &mut self,
        plain: Plain,
        value: Expr,
        options: &Fields<'n>,
        outputs: &mut Outputs<'n>,
    ) -> Checked<CValue> {
        let (name, size) = (options.get("save"), options.get("size"));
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
                return Ok(CValue::Number { scalar, value, save: self.saved(options, scalar.saved_type())? });
            }
            Plain::Pointer => {
                return Ok(CValue::Pointer { value, save: self.saved(options, Type::Integer)? });
            }
            Plain::Handle(HandleKind::Kernel) => ResourceKind::Kernel(Kernel {
                entry: EntryPoint { image: 0, entry: 0 },
                signature: Signature::Stated,
                is_registered: false,
            }),
            Plain::Handle(kind) => ResourceKind::Handle(kind),
            Plain::Buffer(memory) => ResourceKind::Buffer(memory),
        };
        let save = name.map(|name| -> Checked<Place> {
            let mut fields = Fields::new(name.span);
            fields.set("name", name);
            let resource = self.create(&fields, kind)?;
            outputs.0.push((resource.clone(), size));
            Ok(resource.place(Column::Handle))
        });
        Ok(CValue::Pointer { value, save: save.transpose()? })
    }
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
        (Binding::Resource(resource), _) => Buffer(Some(resource)).address(),
        (Binding::StandardStream(stream), _) => Expr::Constant(stream.0 as u64),
        _ => Expr::Constant(0),
    }
}
