//! What a name can stand for.

use std::sync::Arc;

use super::Frame;
use crate::api::types::{HandleKind, Stream};
use crate::api::{Memory, StructKind, Vendor};
use crate::expr::{Domain, Element, Expr, Input, Operator, Place, Slot, Type, Typed};
use crate::program::{EntryPoint, Holds, ParameterType, Targets};
use crate::span::{Checked, Excerpt};

#[derive(Clone, Debug)]
pub enum Binding {
    /// A value that no step changes.
    Value(Typed),
    Variable(Type, Slot),
    /// A param's or an axis's list.
    List(Arc<[Binding]>),
    /// An axis's map.
    Row(Arc<[(String, Binding)]>),
    Null,
    /// `default`, `legacy` or `per_thread`.
    StandardStream(Stream),
    Resource(Resource),
    /// A struct that a call has filled in, from this slot on.
    Struct(StructKind, Slot),
    /// A handle that is a struct's field.
    Handle(ResourceKind, Expr),
    /// A `__device__` variable in a kernel's source.
    DeviceVariable(Kernel, String),
    /// So many numbers that a call has written, from this slot on.
    Numbers(Type, Slot, u32),
    /// A struct's array of numbers.
    Fields(Arc<[Typed]>),
    /// Resources of one kind. Its index is yet to be given.
    Array(Resource),
    /// One of the program's list of such things.
    Shared(Shared, u32),
    /// A `new_threads` name, or one thread of that or of a group.
    Threads(Targets),
    /// Its definition was refused, so its uses say nothing more.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shared {
    Latch,
    Counter,
    Barrier,
    Gate,
    Group,
    Process,
    IpcHandle,
}

impl Shared {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Latch => "latch",
            Self::Counter => "counter",
            Self::Barrier => "barrier",
            Self::Gate => "gate",
            Self::Group => "thread group",
            Self::Process => "process",
            Self::IpcHandle => "IPC handle",
        }
    }
}

impl Binding {
    pub fn constant(value_type: Type, word: u64) -> Self {
        Self::Value(Typed::new(value_type, Expr::Constant(word)))
    }

    pub fn resource_kind(&self) -> Option<&ResourceKind> {
        match self {
            Self::Resource(resource) | Self::Array(resource) => Some(&resource.kind),
            Self::Handle(kind, _) => Some(kind),
            Self::StandardStream(_) => Some(&ResourceKind::Handle(HandleKind::Stream)),
            _ => None,
        }
    }

    pub fn described(&self) -> String {
        match self {
            Self::Value(Typed { value_type, .. }) | Self::Variable(value_type, _) => {
                value_type.described().to_owned()
            }
            Self::List(_) => "a list".to_owned(),
            Self::Row(_) => "a map".to_owned(),
            Self::Null => "the null handle".to_owned(),
            Self::Struct(kind, _) => format!("a struct `{}`", kind.c_name(Vendor::Hip)),
            Self::StandardStream(_) => "a stream".to_owned(),
            Self::Resource(Resource { kind: ResourceKind::Buffer(memory), .. }) => {
                format!("a {} buffer", memory.name())
            }
            Self::Resource(Resource { kind, .. }) | Self::Handle(kind, _) => with_article(kind.noun()),
            Self::DeviceVariable(..) => "a `__device__` variable".to_owned(),
            Self::Numbers(..) | Self::Fields(_) => "an array of numbers".to_owned(),
            Self::Array(resource) => format!("an array of {}s", resource.kind.noun()),
            Self::Shared(shared, _) => with_article(shared.noun()),
            Self::Threads(Targets { index: None, .. }) => "a set of threads".to_owned(),
            Self::Threads(_) => "a thread".to_owned(),
            Self::Refused => "declared".to_owned(),
        }
    }
}

pub(super) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'I', 'o']) { "an" } else { "a" })
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// One that needs nothing known about it but its type.
    Handle(HandleKind),
    Buffer(Memory),
    File,
    /// Loaded from this image.
    Module(u32),
    /// The same, as a library.
    Library(u32),
    Kernel(Kernel),
}

impl ResourceKind {
    /// With nothing known of its code, if it has any.
    pub fn of_handle(kind: HandleKind) -> Self {
        if kind == HandleKind::Kernel { Self::Kernel(Kernel::UNKNOWN) } else { Self::Handle(kind) }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Handle(kind) => kind.noun(),
            Self::Buffer(_) => "buffer",
            Self::File => "file",
            Self::Module(_) => "module",
            Self::Library(_) => HandleKind::KernelLibrary.noun(),
            Self::Kernel(_) => "kernel",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub entry: EntryPoint,
    pub signature: Signature,
    /// Launched by its host stub, with no handle.
    pub is_registered: bool,
    /// Whether its handle may also stand in place of a host stub.
    pub is_in_library: bool,
}

impl Kernel {
    /// One whose code the planner has not seen.
    pub const UNKNOWN: Self = Self {
        entry: EntryPoint { image: 0, entry: 0 },
        signature: Signature::Stated,
        is_registered: false,
        is_in_library: false,
    };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Signature {
    Known(Arc<[ParameterType]>),
    /// A binary's: each argument states its own type.
    Stated,
    /// The kernel was not compiled, because it will not run.
    Unchecked,
}

/// The words that are kept about a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// For a buffer, its address; for a file, its descriptor.
    Handle,
    /// Whether it has been created, and not destroyed since.
    Live,
    /// A buffer's size in bytes.
    Size,
    /// Where kernels find a mapped buffer; the module that a declared kernel came from; a registered file's handle.
    Companion,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: ResourceKind,
    /// The first slot of each [`Column`] that its kind has.
    columns: [Option<Slot>; 4],
    pub length: Option<u32>,
    /// Which of an array's elements this is.
    pub index: Option<Expr>,
    /// Bytes into a buffer.
    pub offset: Expr,
    /// Whether a step that creates its name sets it, in any thread or routine, and does not hide it.
    pub is_common: bool,
}

impl Resource {
    pub fn allocate(
        frame: &mut Frame,
        name: Excerpt,
        kind: ResourceKind,
        length: Option<u32>,
    ) -> Checked<Self> {
        let mut column = |suffix, holds| frame.allocate(name, suffix, length, holds);
        let handle = match kind {
            ResourceKind::Handle(kind) => Holds::Handle(kind),
            ResourceKind::Buffer(_) => Holds::Pointer,
            ResourceKind::File => Holds::Value(Type::Integer),
            ResourceKind::Module(_) => Holds::Handle(HandleKind::Module),
            ResourceKind::Library(_) => Holds::Handle(HandleKind::KernelLibrary),
            ResourceKind::Kernel(_) => Holds::Handle(HandleKind::Kernel),
        };
        let columns = [
            Some(column("", handle)?),
            Some(column("_live", Holds::Liveness)?),
            matches!(kind, ResourceKind::Buffer(_))
                .then(|| column("_size", Holds::Value(Type::Integer)))
                .transpose()?,
            match kind {
                ResourceKind::Buffer(Memory::Mapped) => Some(column("_on_device", Holds::Pointer)?),
                ResourceKind::File => Some(column("_handle", Holds::Handle(HandleKind::FileHandle))?),
                ResourceKind::Kernel(_) => Some(column("_module", Holds::Handle(HandleKind::Module))?),
                _ => None,
            },
        ];
        Ok(Self { kind, columns, length, index: None, offset: Expr::Constant(0), is_common: false })
    }

    /// Those that its kind has.
    pub fn columns(&self) -> impl Iterator<Item = Column> {
        let all = [Column::Handle, Column::Live, Column::Size, Column::Companion];
        all.into_iter().filter(|&column| self.columns[column as usize].is_some())
    }

    pub fn first_slot(&self, column: Column) -> Slot {
        self.columns[column as usize].expect("callers ask only for the columns of its kind")
    }

    pub fn place(&self, column: Column) -> Place {
        let first = self.first_slot(column);
        match (self.length, &self.index) {
            (Some(length), Some(index)) => Element::place(first, length, index.clone()),
            _ => Place::Slot(first),
        }
    }

    pub fn load(&self, column: Column) -> Expr {
        self.place(column).load()
    }

    /// For a buffer, with its offset.
    pub fn address(&self, column: Column) -> Expr {
        self.load(column).binary(Operator::Add, Domain::Address, self.offset.clone())
    }

    /// What a call is given for it: a handle, an address, or a registered kernel's host stub.
    pub fn value(&self) -> Expr {
        match &self.kind {
            ResourceKind::Kernel(Kernel { entry, is_registered: true, .. }) => {
                Expr::Input(Input::HostStub(entry.image, entry.entry))
            }
            _ => self.address(Column::Handle),
        }
    }

    pub fn element(&self, index: Expr) -> Self {
        Self { index: Some(index), ..self.clone() }
    }
}
