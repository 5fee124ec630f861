//! Reads the structs and lists that a direct call is given, with all that lies in them.

use super::inputs;
use super::outputs::{Outputs, names_an_ipc_place};
use super::siblings::Siblings;
use super::words::is_null;
use crate::api::structs::Field;
use crate::api::{Api, Direction, Release, StructKind, Type as CType, Vendor};
use crate::expr::{Scalar, Slot};
use crate::limits;
use crate::lowering::{Emit, Lowering};
use crate::ops::ipc;
use crate::ops::kernels::launch;
use crate::program::{Argument, CValue, Elements, List, Struct, StructField};
use crate::scope::{Binding, Column, ResourceKind};
use crate::span::Checked;
use crate::spec::{Entry, Node};

/// The structs of three numbers that C has a `make_` function for. A list may stand for one.
const TRIPLES: [StructKind; 3] = [StructKind::Extent3D, StructKind::Position, StructKind::Offset3D];

pub struct Composites<'l, 'a> {
    pub lowering: &'l mut Lowering<'a>,
    pub outputs: &'l mut Outputs,
    /// Whose layouts and numbers they get.
    pub release: Release,
    /// Whose names their fields get.
    pub api: Api,
}

/// Where a struct lies in the outermost one.
struct Inside {
    path: String,
    offset: u32,
}

impl Composites<'_, '_> {
    /// A map of fields, or the name of a struct that another call gave. `pass` says how the function takes a map's value.
    pub fn pass_struct(
        &mut self,
        node: &Node,
        kind: StructKind,
        pass: fn(Box<CValue>) -> Argument,
    ) -> Checked<Argument> {
        if node.as_scalar().is_some() && !is_a_dimension(node, kind) {
            return self.held(node, kind).map(Argument::Held);
        }
        Ok(pass(Box::new(self.struct_value(node, kind)?)))
    }

    /// The items in brackets, one without them, or the name of an array. An empty list is null.
    pub fn pass_list(&mut self, node: &Node, kind: CType, siblings: &Siblings) -> Checked<Argument> {
        let CType::List { direction, of, count } = kind else { unreachable!("it is a list") };
        if node.as_map().is_some() && of.as_struct().is_none() {
            return node.fault("expected a list, found a map").into();
        }
        if node.one_or_many().is_empty() || node.as_scalar().is_some() && is_null(self.lowering, node) {
            return Ok(Argument::Constant(0));
        }
        if direction == Direction::In
            && let Some(elements) = self.whole_array(node, *of)?
        {
            return Ok(Argument::Elements(elements));
        }
        let mut items = Vec::new();
        for (index, item) in node.one_or_many().iter().enumerate() {
            items.push(match (of.as_struct(), of.output()) {
                (Some(kind), _) => self.struct_value(item, kind)?,
                (_, Some(written)) => self.address_of_output(item, written, siblings, index)?,
                _ if direction == Direction::Out => self.saved(item, *of, siblings)?,
                _ => self.word(item, *of, siblings)?,
            });
        }
        // A count that is too large may be the test. The call then finds zeros.
        let counted = siblings.integer(self.lowering, count).and_then(|count| count.as_constant());
        let counted = counted.filter(|&count| count <= limits::IMPLIED_LENGTH.into()).unwrap_or(0);
        let list =
            List { stride: of.size(self.release), length: items.len().max(counted as usize) as u32, items };
        Ok(Argument::Reference(Box::new(CValue::List(list))))
    }

    fn whole_array(&mut self, node: &Node, of: CType) -> Checked<Option<Elements>> {
        let scope = self.lowering.scope();
        let is_array = |known: &Binding| matches!(known, Binding::Array(_) | Binding::Numbers(..));
        let Some(name) = node.as_scalar().filter(|name| scope.find(name.text).is_some_and(is_array)) else {
            return Ok(None);
        };
        let (first, length) = match (scope.lookup(name, "array", is_array)?, of) {
            (Binding::Numbers(_, first, length), _) if of.scalar().is_some() => (first, length),
            (Binding::Array(array), CType::Handle(kind)) if array.kind.noun() == kind.noun() => {
                (array.first_slot(Column::Handle), array.length.unwrap_or_default())
            }
            (Binding::Array(array), CType::Address) if matches!(array.kind, ResourceKind::Buffer(_)) => {
                (array.first_slot(Column::Handle), array.length.unwrap_or_default())
            }
            (other, _) => {
                return name
                    .fault(format!(
                        "expected a list of `{}`, but `{}` is {}",
                        of.c_name(self.api),
                        name.text,
                        other.described()
                    ))
                    .into();
            }
        };
        Ok(Some(Elements { first, length, scalar: of.scalar().unwrap_or(Scalar::U64), is_output: false }))
    }

    /// An item of a list such as `void** data`, each of which leads to the value of one attribute.
    fn address_of_output(
        &mut self,
        node: &Node,
        kind: CType,
        siblings: &Siblings,
        index: usize,
    ) -> Checked<CValue> {
        let value = match siblings.resolved(self.lowering, kind, index, self.release) {
            _ if is_null(self.lowering, node) => Argument::Constant(0),
            CType::Array(of, length) => {
                Argument::Elements(self.outputs.name_array(self.lowering, node, *of, Some(length))?)
            }
            kind => Argument::Reference(Box::new(self.saved(node, kind, siblings)?)),
        };
        Ok(CValue::Pointer { value, save: None })
    }

    /// A word that starts as zero, and whose value a name takes after the call.
    fn saved(&mut self, name: &Node, kind: CType, siblings: &Siblings) -> Checked<CValue> {
        let place = self.outputs.name_field(self.lowering, name, kind, siblings)?;
        Ok(CValue::word(kind.scalar(), Argument::Constant(0), Some(place)))
    }

    /// A value, or `{save: name}` for a field that the call fills in.
    fn word(&mut self, node: &Node, kind: CType, siblings: &Siblings) -> Checked<CValue> {
        let value = match node.as_single_entry().filter(|entry| entry.name().text == "save") {
            Some(entry) => return self.saved(&entry.value, kind, siblings),
            None if matches!(kind, CType::List { .. }) => self.pass_list(node, kind, siblings)?,
            None => inputs::read(self.lowering, node, kind, siblings, self.release)?.argument,
        };
        Ok(CValue::word(kind.scalar(), value, None))
    }

    /// An IPC handle may also come from another process, and the step then waits for it.
    fn held(&mut self, node: &Node, kind: StructKind) -> Checked<Slot> {
        if kind.is_ipc_handle() && names_an_ipc_place(self.lowering, node) {
            return ipc::receive(self.lowering, node, kind);
        }
        let noun = format!("struct `{}`", kind.c_name(Vendor::Hip));
        match self.lowering.names().reference(
            node,
            &noun,
            &|known| matches!(known, Binding::Struct(it, _) if *it == kind),
        )? {
            Binding::Struct(_, first) => Ok(first),
            _ => unreachable!("it fits"),
        }
    }

    fn struct_value(&mut self, node: &Node, kind: StructKind) -> Checked<CValue> {
        let mut fields = Vec::new();
        let from = self.add_struct(&mut fields, node, kind, &Inside { path: String::new(), offset: 0 })?;
        Ok(CValue::Struct(Struct { kind: Some(kind), size: kind.layout(self.release).size, from, fields }))
    }

    /// Adds its numbers and pointers, however deep they lie. Gives the variable that it starts as a copy of.
    fn add_struct(
        &mut self,
        fields: &mut Vec<StructField>,
        node: &Node,
        kind: StructKind,
        inside: &Inside,
    ) -> Checked<Option<Slot>> {
        let (mut given, mut from) = (Vec::new(), None);
        if is_a_dimension(node, kind) {
            let CValue::Struct(extents) =
                launch::dim3(launch::dimensions(self.lowering, node)?, self.release)
            else {
                unreachable!("it is a struct")
            };
            for (field, StructField { offset, value, .. }) in kind.fields().iter().zip(extents.fields) {
                fields.push(StructField {
                    path: field.path(&inside.path, field.name),
                    offset: inside.offset + offset,
                    value,
                });
            }
            return Ok(None);
        }
        match node.as_map() {
            Some(entries) => {
                for entry in entries {
                    match entry.name().text {
                        "from" => from = Some(self.held(&entry.value, kind)?),
                        name => given.push((name, entry)),
                    }
                }
                check_names(given.iter().map(|(_, entry)| *entry), kind)?;
            }
            None if node.as_scalar().is_some() => return self.held(node, kind).map(Some),
            None if TRIPLES.contains(&kind)
                && let numbers @ [_, _, _] = node.one_or_many() =>
            {
                let given = kind.fields().iter().map(|field| field.name).zip(numbers);
                return self.add_fields(fields, &Vec::from_iter(given), kind, inside).map(|()| None);
            }
            None if TRIPLES.contains(&kind) => {
                return node.fault("expected three numbers, or a map of fields").into();
            }
            None => return node.fault("expected a map of fields").into(),
        }
        let given = Vec::from_iter(given.into_iter().map(|(name, entry)| (name, &entry.value)));
        self.add_fields(fields, &given, kind, inside).map(|()| from)
    }

    fn add_fields(
        &mut self,
        fields: &mut Vec<StructField>,
        given: &[(&str, &Node)],
        kind: StructKind,
        inside: &Inside,
    ) -> Checked<()> {
        let node_of =
            |field: &Field| given.iter().find(|(name, _)| field.is_called(name)).map(|&(_, node)| node);
        let siblings = Siblings(kind.fields().iter().map(|field| (field.kind, node_of(field))).collect());
        let layout = kind.layout(self.release);
        let is_there = |name: &str| layout.fields.iter().any(|(field, _)| field.is_called(name));
        if let Some((name, _)) = given
            .iter()
            .find(|(name, _)| !is_there(name) && kind.fields().iter().any(|it| it.is_called(name)))
        {
            let owner = kind.c_name(self.release.vendor());
            self.lowering.scope().note_lacking(format!("{owner} has no field {name} on {}", self.release));
        }
        for &(field, offset) in &layout.fields {
            let inside = Inside {
                path: field.path(&inside.path, field.c_name(self.api)),
                offset: inside.offset + offset,
            };
            let value = match (field.kind, node_of(field)) {
                (CType::Struct(union), _) if field.is_anonymous() => {
                    self.add_fields(fields, given, union, &inside)?;
                    continue;
                }
                (CType::Struct(inner), Some(node)) => {
                    let first = fields.len();
                    if let from @ Some(_) = self.add_struct(fields, node, inner, &inside)? {
                        let copy = Struct {
                            kind: Some(inner),
                            size: inner.layout(self.release).size,
                            from,
                            fields: Vec::new(),
                        };
                        fields.insert(
                            first,
                            StructField {
                                path: inside.path,
                                offset: inside.offset,
                                value: CValue::Struct(copy),
                            },
                        );
                    }
                    continue;
                }
                (CType::Array(..), Some(node)) => {
                    self.add_elements(fields, node, field.kind, &inside, &siblings)?;
                    continue;
                }
                (CType::CallbackData(function), None) if siblings.node(function).is_some() => {
                    CValue::word(None, inputs::callback(self.lowering, siblings.node(function), None)?, None)
                }
                (_, Some(node)) => self.word(node, field.kind, &siblings)?,
                (_, None) => continue,
            };
            fields.push(StructField { path: inside.path, offset: inside.offset, value });
        }
        Ok(())
    }

    /// A list, or text for an array of `char`.
    fn add_elements(
        &mut self,
        fields: &mut Vec<StructField>,
        node: &Node,
        kind: CType,
        inside: &Inside,
        siblings: &Siblings,
    ) -> Checked<()> {
        let CType::Array(&element, length) = kind else { unreachable!("it is an array") };
        let values: Vec<_> = if kind.is_text_field() && node.as_scalar().is_some() {
            let byte = |byte: u8| CValue::word(element.scalar(), Argument::Constant(byte.into()), None);
            self.lowering.read().constant_text(node)?.bytes().chain([0]).map(byte).collect()
        } else {
            node.list("a list")?
                .iter()
                .map(|item| self.word(item, element, siblings))
                .collect::<Checked<_>>()?
        };
        if values.len() > length as usize {
            return node
                .fault(format!("`{}` has {length} elements, not {}", inside.path, values.len()))
                .into();
        }
        for (index, value) in (0..).zip(values) {
            let (path, offset) =
                (format!("{}[{index}]", inside.path), inside.offset + index * element.size(self.release));
            fields.push(StructField { path, offset, value });
        }
        Ok(())
    }
}

/// Whether it is one to three numbers that stand for a `dim3`.
fn is_a_dimension(node: &Node, kind: StructKind) -> bool {
    kind == StructKind::Dim3 && node.as_map().is_none()
}

/// Refuses a name that no release has, and a second member of a union.
fn check_names<'n>(entries: impl Iterator<Item = &'n Entry>, kind: StructKind) -> Checked<()> {
    let mut known = Vec::new();
    for field in kind.fields() {
        match field.kind {
            CType::Struct(union) if field.is_anonymous() => {
                known.extend(union.fields().iter().map(|member| (member, true)))
            }
            _ => known.push((field, kind.is_union())),
        }
    }
    let mut has_a_member = false;
    for name in entries.map(Entry::name) {
        let Some(&(_, is_a_member)) = known.iter().find(|(field, _)| field.is_called(name.text)) else {
            let fault = name.fault(format!("this {} has no field `{}`", kind.c_name(Vendor::Hip), name.text));
            return fault.suggest(name.text, known.iter().map(|(field, _)| field.name)).into();
        };
        if is_a_member && std::mem::replace(&mut has_a_member, true) {
            return name.fault("a union takes at most one member").into();
        }
    }
    Ok(())
}
