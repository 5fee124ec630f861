//! The life of a resource: declared or created, then destroyed by a step or at its thread's end.

use std::collections::HashSet;

use super::context::Context;
use crate::api::Function;
use crate::api::types::HandleKind;
use crate::expr::{self, Domain, Expr, Form, Operator, Slot, Type, Unary};
use crate::limits;
use crate::lowering::emitter::{Emit, Emitter};
use crate::lowering::fields::Fields;
use crate::program::{Action, Argument, Holds, Repeat};
use crate::scope::{Binding, Column, Frame, Kernel, Memory, Resource, ResourceKind};
use crate::span::{Checked, Excerpt, Span};

/// One thread's declared resources.
#[derive(Default)]
pub struct Declared {
    resources: Vec<(Resource, Span)>,
    /// What the next resource to be created is declared as.
    next: Option<Declaring>,
}

#[derive(Clone, Copy)]
pub enum Declaring {
    One,
    /// A loop creates the element at `index`.
    Array {
        length: u32,
        index: Slot,
    },
}

/// The `Live` columns that some step, of any thread, may clear.
#[derive(Default)]
pub struct Destroyed(HashSet<Slot>);

/// Creates and destroys the current thread's resources.
pub struct Resources<'l, 'a> {
    emitter: &'l mut Emitter<'a>,
    declared: &'l mut Declared,
    destroyed: &'l mut Destroyed,
    context: &'l Context,
}

impl<'a> Emit<'a> for Resources<'_, 'a> {
    fn emitter(&self) -> &Emitter<'a> {
        self.emitter
    }

    fn emitter_mut(&mut self) -> &mut Emitter<'a> {
        self.emitter
    }
}

impl<'l, 'a> Resources<'l, 'a> {
    pub fn new(
        emitter: &'l mut Emitter<'a>,
        declared: &'l mut Declared,
        destroyed: &'l mut Destroyed,
        context: &'l Context,
    ) -> Self {
        Self { emitter, declared, destroyed, context }
    }

    /// Says whether the next [`Self::create`] is a declaration's, which its thread destroys at its end.
    pub fn declare_next(&mut self, declaring: Option<Declaring>) {
        self.declared.next = declaring;
    }

    /// The resource that the `name` field names, which the step is about to create. Without a name, nothing can use it.
    pub fn create(&mut self, fields: &Fields, kind: ResourceKind) -> Checked<Resource> {
        let Some(node) = fields.get("name") else {
            return Resource::allocate(
                self.scope().frame(),
                Excerpt::derived("unnamed", fields.span),
                kind,
                None,
            );
        };
        let word = self.read().word(node, "a name")?;
        let name = word.excerpt();
        if let Some(declaring) = self.declared.next.take() {
            return self.create_declared(name, kind, declaring);
        }
        if let Some(known @ Binding::Resource(common @ Resource { is_common: true, .. })) =
            self.scope().find(name.text)
        {
            if has_room_for(&common.kind, &kind) {
                return Ok(common.clone());
            }
            return name.fault(format!("`{}` is declared as {}", name.text, known.described())).into();
        }
        let same_kind = |known: &Binding| matches!(known, Binding::Resource(old) if old.kind == kind);
        let binding = match expr::parse(name) {
            Ok(element) if let Form::Call(array, _) = element.form => {
                if !self.scope().is_usable(array.text) {
                    self.array(array, kind.clone(), limits::IMPLIED_LENGTH)?;
                }
                let fits = |known: &Binding| matches!(known, Binding::Resource(old) if has_room_for(&old.kind, &kind));
                self.scope().resolve_as(&element, &format!("{} of the same kind", kind.noun()), &fits)?
            }
            _ => self.scope().define(name, same_kind, |frame| {
                Resource::allocate(frame, name, kind.clone(), None).map(Binding::Resource)
            })?,
        };
        let Binding::Resource(resource) = binding else { unreachable!("both ways give a resource") };
        Ok(resource)
    }

    /// An array of at least this length, for steps to fill. Nothing destroys what they put there.
    pub fn array(&mut self, name: Excerpt, kind: ResourceKind, length: u32) -> Checked<Resource> {
        let fits = |known: &Binding| matches!(known, Binding::Array(old) if has_room_for(&old.kind, &kind) && old.length >= Some(length));
        let make = |frame: &mut Frame| {
            Resource::allocate(frame, name, kind.clone(), Some(length)).map(Binding::Array)
        };
        let Binding::Array(array) = self.scope().define(name, fits, make)? else {
            unreachable!("both closures deal in arrays")
        };
        Ok(array)
    }

    fn create_declared(
        &mut self,
        name: Excerpt,
        kind: ResourceKind,
        declaring: Declaring,
    ) -> Checked<Resource> {
        let (resource, binding, created) = match declaring {
            Declaring::One => {
                let resource = Resource::allocate(self.scope().frame(), name, kind, None)?;
                (resource.clone(), Binding::Resource(resource.clone()), resource)
            }
            Declaring::Array { length, index } => {
                let array = Resource::allocate(self.scope().frame(), name, kind, Some(length))?;
                (array.clone(), Binding::Array(array.clone()), array.element(Expr::Slot(index)))
            }
        };
        self.scope().declare(name, binding)?;
        self.declared.resources.push((resource, name.span));
        Ok(created)
    }

    /// Emits a call whose first output is the resource. After a success, `then` runs too.
    pub fn call_to_create(
        &mut self,
        fields: &Fields,
        resource: &Resource,
        function: Function,
        arguments: impl IntoIterator<Item = Argument>,
        then: impl FnOnce(&mut Emitter<'a>) -> Checked<()>,
    ) -> Checked<()> {
        let output = self.names().output(fields, Some(resource.place(Column::Handle)))?;
        let then = self.emitter.collect(|emitter| {
            emitter.set(resource.place(Column::Live), Expr::Constant(1));
            then(emitter)
        });
        let position = function.description().parameters.iter().position(|it| it.kind.output().is_some());
        let mut arguments = Vec::from_iter(arguments);
        arguments.insert(position.expect("it creates"), output);
        self.call(function, arguments).then = then;
        Ok(())
    }

    /// Emits a step's call to destroy something. A resource keeps its stale handle.
    pub fn call_to_destroy(&mut self, function: Function, handle: Argument, resource: Option<&Resource>) {
        self.call_to_destroy_with(function, vec![handle], resource);
    }

    /// The same, for a function that takes more than the handle.
    pub fn call_to_destroy_with(
        &mut self,
        function: Function,
        arguments: Vec<Argument>,
        resource: Option<&Resource>,
    ) {
        let then = self.collect(|resources| {
            resource.inspect(|resource| resources.note_destroyed(resource));
            Ok(())
        });
        self.call(function, arguments).then = then;
    }

    pub fn note_destroyed(&mut self, resource: &Resource) {
        self.set(resource.place(Column::Live), Expr::Constant(0));
        self.destroyed.0.insert(resource.first_slot(Column::Live));
    }

    /// Emits the destruction of the thread's declared resources, last first.
    pub fn destroy_declared(&mut self) {
        for (resource, span) in std::mem::take(&mut self.declared.resources).into_iter().rev() {
            let survives_reset =
                matches!(resource.kind, ResourceKind::File | ResourceKind::Buffer(Memory::Pageable));
            self.at(span, "destroy", |resources| {
                let steps = resources.collect(|resources| resources.destroy_all(&resource));
                match resources.context.reset().filter(|_| !survives_reset && !steps.is_empty()) {
                    Some(reset) => {
                        resources.emit(Action::If {
                            condition: Expr::Slot(reset.has_run).unary(Unary::Not),
                            steps,
                        });
                    }
                    None => resources.emit_all(steps),
                }
            });
        }
    }

    fn destroy_all(&mut self, resource: &Resource) -> Checked<()> {
        let may_be_gone = self.destroyed.0.contains(&resource.first_slot(Column::Live));
        let Some(length) = resource.length else { return self.destroy_one(resource, may_be_gone) };
        let index = self.temporary("index", Holds::Value(Type::Integer))?;
        let from_last = Expr::integer(i64::from(length) - 1).binary(
            Operator::Subtract,
            Domain::Integer,
            Expr::Slot(index),
        );
        let steps =
            self.collect(|resources| resources.destroy_one(&resource.element(from_last), may_be_gone));
        let times = Some(Expr::Constant(length.into()));
        self.emit(Action::Repeat(Box::new(Repeat { times, duration: None, until: None, index, steps })));
        Ok(())
    }

    fn destroy_one(&mut self, resource: &Resource, may_be_gone: bool) -> Checked<()> {
        let (function, column) = match &resource.kind {
            ResourceKind::Handle(HandleKind::Stream) => (Function::StreamDestroy, Column::Handle),
            ResourceKind::Handle(HandleKind::Event) => (Function::EventDestroy, Column::Handle),
            ResourceKind::Buffer(kind) => (free_function(*kind), Column::Handle),
            ResourceKind::File => (Function::Close, Column::Handle),
            ResourceKind::Kernel(kernel) if kernel.is_registered => return Ok(()),
            ResourceKind::Kernel(_) => (Function::ModuleUnload, Column::Companion),
            ResourceKind::Handle(_) | ResourceKind::Module(_) | ResourceKind::Library(_) => {
                unreachable!("no key declares these")
            }
        };
        let steps = self.collect(|resources| {
            resources.call_to_destroy(function, resource.load(column).into(), Some(resource));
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

/// An array of handles whose code is not known takes any of their type.
fn has_room_for(array: &ResourceKind, element: &ResourceKind) -> bool {
    let is_plain =
        matches!(array, ResourceKind::Handle(_)) || *array == ResourceKind::Kernel(Kernel::UNKNOWN);
    array == element || is_plain && array.noun() == element.noun()
}

pub fn free_function(memory: Memory) -> Function {
    match memory {
        Memory::Device | Memory::Managed => Function::Free,
        Memory::Pinned | Memory::Mapped => Function::HostFree,
        Memory::Pageable => Function::PageableFree,
    }
}
