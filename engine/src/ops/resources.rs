//! The life of a resource: declared or created, then destroyed by a step or at its thread's end.

use super::{Field, Fields, Kind, Lowering, Op, device, files, kernels, memory, streams};
use crate::api::Function;
use crate::api::types::{self, HandleKind};
use crate::expr::{self, Domain, Expr, Form, Operator, Type, Typed, Unary};
use crate::limits;
use crate::program::{Action, Argument, Holds, Repeat};
use crate::scope::{Binding, Column, Memory, Owner, Resource, ResourceKind};
use crate::span::{Checked, Excerpt, Span};
use crate::spec::{NOTHING, Node};

/// The keys that declare a thread's resources, in the order of creation.
pub const KEYS: [Field; 6] = [
    Field::optional("device", Kind::Integer, "The device to set, before anything else."),
    Field::optional("streams", Kind::Resources(streams::CREATE_STREAM.fields), "Streams to create."),
    Field::optional("events", Kind::Resources(streams::CREATE_EVENT.fields), "Events to create."),
    Field::optional("buffers", Kind::Resources(memory::ALLOC.fields), "Buffers to allocate."),
    Field::optional("kernels", Kind::Resources(kernels::DECLARATION.fields), "Kernels to load."),
    Field::optional("files", Kind::Resources(files::OPEN.fields), "Files to open."),
];

const COUNT: Field = Field::optional(
    "count",
    Kind::Integer,
    "Makes an array of this many, used as `name(i)`. The other options may use `index`.",
);

pub(super) struct Declared {
    resource: Resource,
    span: Span,
}

/// What a declaration takes, given the fields of the op that creates the same thing.
pub fn declared_options(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    fields[1..].iter().filter(|field| field.name != Field::OUT.name).chain([&COUNT])
}

/// Each name with its options, from a list of names or a map.
pub fn declarations(node: &Node) -> Vec<(&Node, &Node)> {
    let mut found = Vec::new();
    for item in node.one_or_many() {
        match item.as_map() {
            Some(entries) => found.extend(entries.iter().map(|entry| (&entry.key, &entry.value))),
            None => found.push((item, &NOTHING)),
        }
    }
    found
}

impl Lowering<'_> {
    /// Emits the creation of what a file or a thread group declares.
    pub fn create_declared(&mut self, owner: &Fields) {
        if let Some(node) = owner.get("device") {
            self.attempt(|lowering| {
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
                let declare = |lowering: &mut Self| lowering.declare(key.name, op, name, options);
                self.attempt(|lowering| lowering.at_declaration(name.span, op.name, declare));
                self.thread.declaring = None;
                name.as_scalar().inspect(|name| self.scope.excuse(name.text));
            }
        }
    }

    fn declare(&mut self, key: &str, op: &Op, name: &Node, options: &Node) -> Checked<()> {
        let known = declared_options(op.fields);
        let mut fields = Fields::read_map(key, name.span, options, known);
        fields.set("name", name);
        let Some(count) = fields.verify()?.get("count") else {
            self.thread.declaring = Some(None);
            // The runtime binds a context in order to create a stream.
            self.thread.has_context |= op.name == streams::CREATE_STREAM.name;
            return (op.lower)(self, &fields);
        };
        let length = self.count(count, limits::SLOTS, "values in a thread")?;
        let index = self.temporary("index", Holds::Value(Type::Integer))?;
        self.thread.declaring = Some(Some((length, index)));

        self.scope.enter(Owner::Inner);
        self.scope.bind("index", Binding::Value(Typed::new(Type::Integer, Expr::Slot(index))));
        let steps = self.collect_block(|lowering| (op.lower)(lowering, &fields));
        let array = self.scope.find(name.scalar("a name")?.text).cloned();
        self.scope.leave();

        let times = Some(Expr::Constant(length.into()));
        self.emit(Action::Repeat(Box::new(Repeat { times, duration: None, until: None, index, steps })));
        match array {
            Some(array @ Binding::Array(_)) => self.scope.declare(name.scalar("a name")?, array),
            _ => Ok(()),
        }
    }

    /// The resource that the `name` field names, which the step is about to create. Without a name, nothing can use it.
    pub(super) fn create(&mut self, fields: &Fields, kind: ResourceKind) -> Checked<Resource> {
        let Some(node) = fields.get("name") else {
            return Resource::allocate(
                self.scope.frame(),
                Excerpt::derived("unnamed", fields.span),
                kind,
                None,
            );
        };
        let word = self.word(node, "a name")?;
        let name = word.excerpt();
        if let Some(array) = self.thread.declaring.take() {
            let resource =
                Resource::allocate(self.scope.frame(), name, kind, array.map(|(length, _)| length))?;
            let binding = if array.is_some() { Binding::Array } else { Binding::Resource };
            self.scope.declare(name, binding(resource.clone()))?;
            self.thread.declared.push(Declared { resource: resource.clone(), span: name.span });
            return Ok(array.map_or(resource.clone(), |(_, index)| resource.element(Expr::Slot(index))));
        }
        let same_kind = |known: &Binding| matches!(known, Binding::Resource(old) if old.kind == kind);
        let binding = match expr::parse(name) {
            Ok(element) if matches!(element.form, Form::Call(..)) => {
                self.scope.resolve_as(&element, &format!("{} of the same kind", kind.noun()), &same_kind)?
            }
            _ => self.scope.define(name, same_kind, |frame| {
                Resource::allocate(frame, name, kind.clone(), None).map(Binding::Resource)
            })?,
        };
        let Binding::Resource(resource) = binding else { unreachable!("both ways give a resource") };
        Ok(resource)
    }

    /// Emits a call whose first output is the resource. After a success, `then` runs too.
    pub(super) fn call_to_create(
        &mut self,
        fields: &Fields,
        resource: &Resource,
        function: Function,
        arguments: impl IntoIterator<Item = Argument>,
        then: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let output = self.output(fields, Some(resource.place(Column::Handle)))?;
        let then = self.collect(|lowering| {
            lowering.set(resource.place(Column::Live), Expr::Constant(1));
            then(lowering)
        });
        let is_output = |(_, kind): &(_, types::Kind)| matches!(kind, types::Kind::Output(_));
        let mut arguments = Vec::from_iter(arguments);
        arguments.insert(function.row().parameters.iter().position(is_output).expect("it creates"), output);
        self.call(function, arguments).then = then;
        Ok(())
    }

    /// Emits a step's call to destroy something. A resource keeps its stale handle.
    pub(super) fn call_to_destroy(
        &mut self,
        function: Function,
        handle: Argument,
        resource: Option<&Resource>,
    ) {
        self.call_to_destroy_with(function, vec![handle], resource);
    }

    /// The same, for a function that takes more than the handle.
    pub(super) fn call_to_destroy_with(
        &mut self,
        function: Function,
        arguments: Vec<Argument>,
        resource: Option<&Resource>,
    ) {
        let then = self.collect(|lowering| {
            resource.inspect(|resource| lowering.note_destroyed(resource));
            Ok(())
        });
        self.call(function, arguments).then = then;
    }

    pub(super) fn note_destroyed(&mut self, resource: &Resource) {
        self.set(resource.place(Column::Live), Expr::Constant(0));
        self.destroyed.insert(resource.first_slot(Column::Live));
    }

    /// Emits the destruction of the thread's declared resources, last first.
    pub fn destroy_declared(&mut self) {
        for Declared { resource, span } in std::mem::take(&mut self.thread.declared).into_iter().rev() {
            let survives_reset =
                matches!(resource.kind, ResourceKind::File | ResourceKind::Buffer(Memory::Pageable));
            self.at(span, "destroy", |lowering| {
                let steps = lowering.collect(|lowering| lowering.destroy_all(&resource));
                match lowering.thread.reset.filter(|_| !survives_reset && !steps.is_empty()) {
                    Some((has_reset, _)) => {
                        lowering
                            .emit(Action::If { condition: Expr::Slot(has_reset).unary(Unary::Not), steps });
                    }
                    None => lowering.emit_all(steps),
                }
            });
        }
    }

    fn destroy_all(&mut self, resource: &Resource) -> Checked<()> {
        let may_be_gone = self.destroyed.contains(&resource.first_slot(Column::Live));
        let Some(length) = resource.length else { return self.destroy_one(resource, may_be_gone) };
        let index = self.temporary("index", Holds::Value(Type::Integer))?;
        let from_last = Expr::integer(i64::from(length) - 1).binary(
            Operator::Subtract,
            Domain::Integer,
            Expr::Slot(index),
        );
        let steps =
            self.collect_block(|lowering| lowering.destroy_one(&resource.element(from_last), may_be_gone));
        let times = Some(Expr::Constant(length.into()));
        self.emit(Action::Repeat(Box::new(Repeat { times, duration: None, until: None, index, steps })));
        Ok(())
    }

    fn destroy_one(&mut self, resource: &Resource, may_be_gone: bool) -> Checked<()> {
        let (function, column) = match &resource.kind {
            ResourceKind::Handle(HandleKind::Stream) => (Function::StreamDestroy, Column::Handle),
            ResourceKind::Handle(HandleKind::Event) => (Function::EventDestroy, Column::Handle),
            ResourceKind::Buffer(kind) => (memory::free_function(*kind), Column::Handle),
            ResourceKind::File => (Function::Close, Column::Handle),
            ResourceKind::Kernel(kernel) if kernel.is_registered => return Ok(()),
            ResourceKind::Kernel(_) => (Function::ModuleUnload, Column::Companion),
            ResourceKind::Handle(_) | ResourceKind::Module(_) => unreachable!("no key declares these"),
        };
        let steps = self.collect(|lowering| {
            lowering.call_to_destroy(function, resource.load(column).into(), Some(resource));
            Ok(())
        });
        if may_be_gone {
            self.emit(Action::If { condition: resource.load(Column::Live), steps });
        } else {
            self.emit_all(steps);
        }
        Ok(())
    }
}
