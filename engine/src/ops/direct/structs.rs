//! Reads a struct that a direct call passes in.

use super::outputs::{names_an_ipc_place, number_variable};
use super::words;
use crate::api::{Release, StructKind, Type as CType, Vendor};
use crate::expr::Slot;
use crate::lowering::{Emit, Lowering};
use crate::ops::ipc;
use crate::ops::kernels::launch;
use crate::program::{Argument, CValue, Struct, StructField};
use crate::scope::Binding;
use crate::span::Checked;
use crate::spec::{Entry, Node};

/// A map of fields, or the name of a struct that another call gave. `pass` says how the function takes a map's value.
pub fn read(
    lowering: &mut Lowering,
    node: &Node,
    kind: StructKind,
    release: Release,
    pass: fn(Box<CValue>) -> Argument,
) -> Checked<Argument> {
    let value = match node.as_map() {
        Some(entries) => {
            let is_from = |entry: &&Entry| entry.name().text == "from";
            let from =
                entries.iter().find(is_from).map(|entry| held(lowering, &entry.value, kind)).transpose()?;
            let mut builder = Builder { lowering, release, outermost: kind, fields: Vec::new() };
            builder.add_all(entries.iter().filter(|entry| !is_from(entry)), kind, "")?;
            CValue::Struct(Struct {
                kind: Some(kind),
                size: kind.layout(release).size,
                from,
                fields: builder.fields,
            })
        }
        None if kind == StructKind::Dim3 => launch::dim3(launch::dimensions(lowering, node)?, release),
        None => return held(lowering, node, kind).map(Argument::Held),
    };
    Ok(pass(Box::new(value)))
}

/// An IPC handle may also come from another process, and the step then waits for it.
fn held(lowering: &mut Lowering, node: &Node, kind: StructKind) -> Checked<Slot> {
    if kind.is_ipc_handle() && names_an_ipc_place(lowering, node) {
        return ipc::receive(lowering, node, kind);
    }
    let noun = format!("struct `{}`", kind.c_name(Vendor::Hip));
    match lowering.names().reference(
        node,
        &noun,
        &|known| matches!(known, Binding::Struct(it, _) if *it == kind),
    )? {
        Binding::Struct(_, first) => Ok(first),
        _ => unreachable!("it fits"),
    }
}

/// Gathers the numbers and pointers of one struct, however deep they lie.
struct Builder<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    release: Release,
    outermost: StructKind,
    fields: Vec<StructField>,
}

impl Builder<'_, '_> {
    /// `prefix` is the path to a struct of this kind, with its dot.
    fn add_all<'n>(
        &mut self,
        entries: impl Iterator<Item = &'n Entry>,
        kind: StructKind,
        prefix: &str,
    ) -> Checked<()> {
        for (index, entry) in entries.enumerate() {
            let name = entry.name();
            if kind.is_union() && index > 0 {
                return name.fault("a union takes at most one member").into();
            }
            let Some(field) = kind.fields().iter().find(|field| field.name == name.text) else {
                let owner = kind.c_name(Vendor::Hip);
                let fault = name.fault(format!("this {owner} has no field `{}`", name.text));
                return fault.suggest(name.text, kind.fields().iter().map(|field| field.name)).into();
            };
            self.add(&entry.value, field.kind, format!("{prefix}{}", name.text))?;
        }
        Ok(())
    }

    fn add(&mut self, node: &Node, kind: CType, path: String) -> Checked<()> {
        if let CType::Struct(inner) = kind {
            return self.add_all(node.map("a map of fields")?.iter(), inner, &format!("{path}."));
        }
        let Some(leaf) = self.outermost.leaf(self.release, &path) else {
            let owner = self.outermost.c_name(self.release.vendor());
            self.lowering.scope().note_lacking(format!("{owner} has no field {path} on {}", self.release));
            return Ok(());
        };
        let CType::Array(element, length) = leaf.kind else {
            let value = self.word(node, leaf.kind)?;
            self.fields.push(StructField { path, offset: leaf.offset, value });
            return Ok(());
        };
        let items = node.list("a list")?;
        if items.len() > length as usize {
            return node.fault(format!("`{path}` has {length} elements, not {}", items.len())).into();
        }
        for (index, item) in (0..).zip(items) {
            let (offset, value) =
                (leaf.offset + index * element.size(self.release), self.word(item, *element)?);
            self.fields.push(StructField { path: format!("{path}[{index}]"), offset, value });
        }
        Ok(())
    }

    /// A value, or `{save: name}` for a field that the call fills in.
    fn word(&mut self, node: &Node, kind: CType) -> Checked<CValue> {
        if let Some(entry) = node.as_single_entry().filter(|entry| entry.name().text == "save") {
            let place = number_variable(self.lowering, &entry.value, kind)?;
            return Ok(CValue::word(kind.scalar(), Argument::Constant(0), Some(place)));
        }
        let value = words::read(self.lowering, node, kind, self.release)?.argument;
        Ok(CValue::word(kind.scalar(), value, None))
    }
}
