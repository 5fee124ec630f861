//! Gives names to what a direct call writes.

use super::siblings::Siblings;
use super::words::Read;
use crate::api::types::HandleKind;
use crate::api::{BufferSize, Memory, Number, StructKind, Type as CType};
use crate::expr::{Domain, Expr, Input, Operator, Place, Scalar, Slot, Type, Unary};
use crate::limits;
use crate::lowering::{Emit, Fields, Lowering, counterpart};
use crate::ops::ipc;
use crate::program::{
    Action, Argument, CValue, Elements, Expectation, Holds, IpcPlace, ProcessAction, Repeat, Steps,
};
use crate::scope::{Binding, Column, Frame, Resource, ResourceKind, Shared, read_field};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

const NEW_NAME: &str = "a new name, or `null`";

/// What is left to do for the outputs once the call has returned.
#[derive(Default)]
pub struct Outputs {
    /// What the inputs say of a module or a kernel.
    gives: Option<ResourceKind>,
    /// What a success makes usable.
    resources: Vec<(Resource, Option<Size>)>,
    /// With the place in which other processes find it, if it has one.
    ipc_handle: Option<(Slot, Option<IpcPlace>)>,
    /// Each name that takes a text, and where that is.
    texts: Vec<(Slot, Input)>,
    lent: Option<Lent>,
}

/// That of a new buffer.
enum Size {
    Described(BufferSize),
    Known(Expr),
    /// That of the pitched pointer in these slots, whose extent is the argument at that position.
    Pitched(Slot, usize),
}

/// Handles that the runtime owns, which are copied to an array.
struct Lent {
    address: Slot,
    /// The position of the output that counts them.
    count: usize,
    array: Resource,
    index: Slot,
}

impl Outputs {
    pub fn expect_from(&mut self, inputs: &[Read]) {
        self.gives = inputs.iter().find_map(|input| input.gives.clone());
    }

    /// For an output that fits a word.
    pub fn name(&mut self, lowering: &mut Lowering, node: &Node, kind: CType) -> Checked<Place> {
        let (made, size) = match (kind, self.gives.clone()) {
            (CType::Buffer(memory, size), _) => (ResourceKind::Buffer(memory), Some(Size::Described(size))),
            (CType::Handle(HandleKind::FileHandle), _) if let Some(file) = named_file(lowering, node) => {
                return Ok(file.place(Column::Companion));
            }
            (CType::Handle(HandleKind::KernelLibrary), Some(ResourceKind::Module(image))) => {
                (ResourceKind::Library(image), None)
            }
            (CType::Handle(kind), Some(given)) if given.noun() == kind.noun() => (given, None),
            (CType::Handle(kind), _) => (ResourceKind::of_handle(kind), None),
            (CType::Text, _) => {
                let address = lowering.temporary("text", Holds::Pointer)?;
                self.name_text(lowering, node, Input::TextBehind(address))?;
                return Ok(Place::Slot(address));
            }
            (CType::Lent { of: &CType::Handle(kind), count }, _) => {
                let array = lowering.resources().array(
                    node.scalar(NEW_NAME)?,
                    ResourceKind::of_handle(kind),
                    limits::IMPLIED_LENGTH,
                )?;
                let (address, index) = (
                    lowering.temporary("lent", Holds::Pointer)?,
                    lowering.temporary("index", Holds::Value(Type::Integer))?,
                );
                self.lent = Some(Lent { address, count, array, index });
                return Ok(Place::Slot(address));
            }
            _ => {
                return Ok(Place::Slot(lowering.scope().variable(node.scalar(NEW_NAME)?, value_type(kind))?));
            }
        };
        let mut fields = Fields::new(node.span);
        fields.set("name", node);
        let resource = lowering.resources().create(&fields, made)?;
        let place = resource.place(Column::Handle);
        self.resources.push((resource, size));
        Ok(place)
    }

    /// The same, for a struct's field or a list's item.
    pub fn name_field(
        &mut self,
        lowering: &mut Lowering,
        node: &Node,
        kind: CType,
        siblings: &Siblings,
    ) -> Checked<Place> {
        let place = self.name(lowering, node, kind)?;
        if let (CType::Buffer(_, BufferSize::Given(position)), Some((_, size))) =
            (kind, self.resources.last_mut())
        {
            *size = Some(Size::Known(siblings.integer(lowering, position).unwrap_or(Expr::Constant(0))));
        }
        Ok(place)
    }

    pub fn name_struct(&mut self, lowering: &mut Lowering, node: &Node, described: CType) -> Checked<Slot> {
        let kind = described.as_struct().expect("it is one");
        if kind.is_ipc_handle() && names_an_ipc_place(lowering, node) {
            let first = lowering.temporary_struct("ipc_handle", kind)?;
            self.ipc_handle = Some((first, Some(ipc::place(lowering, node)?)));
            return Ok(first);
        }
        let name = node.scalar(NEW_NAME)?;
        let first = lowering.scope().struct_variable(name, kind)?;
        if kind.is_ipc_handle() {
            self.ipc_handle = Some((first, None));
        }
        if let CType::Pitched(extent) = described {
            self.resources.push((pointer_as_buffer(lowering, name)?, Some(Size::Pitched(first, extent))));
        }
        Ok(first)
    }

    /// For handles or numbers. Without a length, it has the implied one or that of an array which has the name.
    pub fn name_array(
        &mut self,
        lowering: &mut Lowering,
        node: &Node,
        of: CType,
        length: Option<u32>,
    ) -> Checked<Elements> {
        let name = node.scalar(NEW_NAME)?;
        let known = match lowering.scope().find(name.text) {
            Some(Binding::Array(array)) => array.length,
            Some(&Binding::Numbers(.., length)) => Some(length),
            _ => None,
        };
        let wanted = length.or(known).unwrap_or(limits::IMPLIED_LENGTH);
        let (first, length) = if let CType::Handle(kind) = of {
            let array = lowering.resources().array(name, ResourceKind::of_handle(kind), wanted)?;
            (array.first_slot(Column::Handle), array.length.unwrap_or_default())
        } else {
            let value_type = value_type(of);
            let fits = |old: &Binding| matches!(old, &Binding::Numbers(old_type, _, length) if old_type == value_type && length >= wanted);
            let make = |frame: &mut Frame| {
                Ok(Binding::Numbers(
                    value_type,
                    frame.allocate(name, "", Some(wanted), Holds::Value(value_type))?,
                    wanted,
                ))
            };
            let Binding::Numbers(_, first, length) = lowering.scope().define(name, fits, make)? else {
                unreachable!("both closures deal in numbers")
            };
            (first, length)
        };
        Ok(Elements { first, length, scalar: of.scalar().unwrap_or(Scalar::U64), is_output: true })
    }

    /// Gives the words that the call writes a text to.
    pub fn name_chars(
        &mut self,
        lowering: &mut Lowering,
        node: &Node,
        size: Option<u32>,
    ) -> Checked<Elements> {
        const WORD: u32 = size_of::<u64>() as u32;
        let words = size.unwrap_or(limits::IMPLIED_LENGTH).div_ceil(WORD);
        let first = lowering.scope().frame().allocate(
            node.scalar(NEW_NAME)?,
            "_chars",
            Some(words),
            Holds::Value(Type::Integer),
        )?;
        self.name_text(lowering, node, Input::TextIn { first, offset: 0, length: words * WORD })?;
        Ok(Elements { first, length: words, scalar: Scalar::U64, is_output: true })
    }

    fn name_text(&mut self, lowering: &mut Lowering, node: &Node, text: Input) -> Checked<()> {
        lowering.scope().has_found_texts = true;
        self.texts.push((lowering.scope().variable(node.scalar(NEW_NAME)?, Type::Text)?, text));
        Ok(())
    }

    /// A failed call overwrites its outputs too, so a name that held something holds nothing afterwards. Gives the
    /// steps that note this, and a slot for whether the call succeeded, if the step allows a failure.
    pub fn after_failure(&self, lowering: &mut Lowering) -> Checked<Option<(Slot, Steps)>> {
        if self.resources.is_empty() || lowering.expectation().is_none_or(|it| it == Expectation::Success) {
            return Ok(None);
        }
        let steps = lowering.collect(|lowering| {
            for (resource, size) in &self.resources {
                lowering.resources().note_destroyed(resource);
                if size.is_some() {
                    lowering.set(resource.place(Column::Size), Expr::Constant(0));
                }
            }
            Ok(())
        });
        Ok(Some((lowering.temporary("succeeded", Holds::Value(Type::Boolean))?, steps)))
    }

    /// Emits the steps that follow the call's success.
    pub fn note_made(&mut self, lowering: &mut Lowering, arguments: &[Read]) {
        for (resource, size) in std::mem::take(&mut self.resources) {
            lowering.set(resource.place(Column::Live), Expr::Constant(1));
            let bytes = match size {
                None => continue,
                Some(Size::Known(bytes)) => Some(bytes),
                Some(Size::Described(size)) => described_size(size, arguments),
                Some(Size::Pitched(first, extent)) => {
                    let release = lowering.release();
                    let field = |path| {
                        read_field(first, &StructKind::PitchedPtr.leaf(release, path).expect("it has it"))
                            .expr
                    };
                    lowering.set(resource.place(Column::Handle), field("ptr"));
                    let rows = ["height", "depth"].map(|path| {
                        counterpart::field_of(
                            &arguments[extent].argument,
                            StructKind::Extent3D,
                            path,
                            release,
                        )
                    });
                    Some(rows.into_iter().fold(field("pitch"), times))
                }
            };
            lowering.set(resource.place(Column::Size), bytes.unwrap_or(Expr::Constant(0)));
        }
        if let Some((from, published)) = self.ipc_handle.take() {
            const EXPORTED: usize = 1;
            if let Some(buffer @ Resource { kind: ResourceKind::Buffer(_), .. }) =
                &arguments[EXPORTED].resource
            {
                lowering.set(Place::Slot(IpcPlace::size_after(from)), bytes_after_offset(buffer));
            }
            if let Some(to) = published {
                lowering.emit_for_process(ProcessAction::Publish { from, to });
            }
        }
        if let Some(Lent { address, count, array, index }) = self.lent.take()
            && let Some(count) = arguments[count].argument.saved_at()
        {
            let steps = lowering.collect(|lowering| {
                let element = array.element(Expr::Slot(index)).place(Column::Handle);
                lowering.set(element, Expr::Input(Input::WordBehind { address, index }));
                Ok(())
            });
            let times = Some(count.load().unary(Unary::Room(array.length.unwrap_or_default())));
            lowering.emit(Action::Repeat(Box::new(Repeat {
                times,
                duration: None,
                until: None,
                index,
                steps,
            })));
        }
    }

    /// Emits the steps that follow the call, whatever its status.
    pub fn read_texts(self, lowering: &mut Lowering) {
        for (name, text) in self.texts {
            lowering.set(Place::Slot(name), Expr::Input(text));
        }
    }
}

fn described_size(size: BufferSize, arguments: &[Read]) -> Option<Expr> {
    let given = |position: usize| {
        let argument = &arguments[position].argument;
        argument.saved_at().map(Place::load).or_else(|| argument.as_expr())
    };
    match size {
        BufferSize::Given(position) => given(position),
        BufferSize::Product(pitch, height) => Some(times(given(pitch)?, given(height)?)),
        BufferSize::SizeOf(symbol) => arguments[symbol].size.clone(),
        BufferSize::RestOf(position) => arguments[position].resource.as_ref().map(bytes_after_offset),
        BufferSize::SizeBehind(position) => match &arguments[position].argument {
            Argument::Held(first) => Some(Expr::Slot(IpcPlace::size_after(*first))),
            Argument::Copy(value) | Argument::Reference(value) if let CValue::Struct(changed) = &**value => {
                changed.from.map(|first| Expr::Slot(IpcPlace::size_after(first)))
            }
            _ => None,
        },
    }
}

fn times(left: Expr, right: Expr) -> Expr {
    left.binary(Operator::Multiply, Domain::Integer, right)
}

/// Makes `NAME.ptr` a buffer, so that ops take it.
fn pointer_as_buffer(lowering: &mut Lowering, name: Excerpt) -> Checked<Resource> {
    let (path, scope) = (format!("{}.ptr", name.text), lowering.scope());
    if let Some(Binding::Resource(buffer)) = scope.find_own(&path) {
        return Ok(buffer.clone());
    }
    let label = format!("{}_ptr", name.text);
    let buffer = Resource::allocate(
        scope.frame(),
        Excerpt::derived(&label, name.span),
        ResourceKind::Buffer(Memory::Device),
        None,
    )?;
    scope.bind(&path, Binding::Resource(buffer.clone()));
    Ok(buffer)
}

/// None are left after an offset past the end, which may be the test.
fn bytes_after_offset(buffer: &Resource) -> Expr {
    match (buffer.load(Column::Size), buffer.offset.clone()) {
        (size, Expr::Constant(0)) => size,
        (size, offset) => {
            let rest = size.binary(Operator::Subtract, Domain::Integer, offset);
            rest.binary(Operator::Max, Domain::Integer, Expr::Constant(0))
        }
    }
}

/// That of a name for a number or an address. A size is an integer like any other.
fn value_type(kind: CType) -> Type {
    match kind {
        CType::Number(Number { c_name: "size_t", .. }) => Type::Integer,
        _ => kind.scalar().map_or(Type::Integer, Scalar::saved_type),
    }
}

/// Whether it is one of the file's `ipc_handles`, or an element of one.
pub fn names_an_ipc_place(lowering: &mut Lowering, node: &Node) -> bool {
    let name = node.as_scalar().and_then(|word| word.text.split('(').next()).unwrap_or_default();
    matches!(lowering.scope().find(name.trim()), Some(Binding::Shared(Shared::IpcHandle, _)))
}

/// A file that was opened takes its own handle, so that ops can read and write it.
fn named_file(lowering: &mut Lowering, node: &Node) -> Option<Resource> {
    lowering.names().resource(node, "file", |kind| *kind == ResourceKind::File).ok().flatten()
}
