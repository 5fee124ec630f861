//! The types of parameters and fields, and how each vendor lays its structs out.

use serde::{Deserialize, Serialize};

use super::abi::Argument;
use super::backend::{Release, Vendor, Versions};
use super::constants::{self, Enumeration};
use super::memory::Memory;
use super::scalar::{Number, Scalar};
use super::types::HandleKind;

/// Where a variant holds a `usize`, that is the position of another parameter.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Number(Number),
    /// A device's index.
    Device,
    /// A file descriptor.
    Descriptor,
    /// Flags that must be zero.
    Reserved,
    Enum(&'static Enumeration),
    Handle(HandleKind),
    Struct(StructKind),
    /// A field with so many elements.
    Array(&'static Type, u32),
    /// An address that the call only names.
    Address,
    /// The address of a buffer's bytes.
    Bytes(Direction, Extent),
    /// The address of memory that the call makes.
    Buffer(Memory, BufferSize),
    /// The address of one value.
    Pointer {
        direction: Direction,
        to: &'static Type,
        /// Whether the runtime may use it after the call has returned.
        is_used_later: bool,
    },
    /// A number whose type depends on an attribute.
    HeldBy(usize),
    Text,
    /// Text that is a kernel's symbol.
    KernelName,
    /// Text that is the path of a code object.
    ImagePath,
    /// The bytes of a code object.
    Image,
    HostStub,
    /// The address of each argument of a kernel.
    KernelArguments(usize),
    /// The same arguments, packed into one block.
    LaunchExtra(usize),
    HostFunction,
    StreamCallback,
    CallbackData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    Inout,
    /// The call waits for somebody else to write the bytes.
    Watched,
    /// The call is about the bytes, and neither reads nor writes them.
    Named,
}

/// The bytes at an address: after `offset`, `height` rows that start `pitch` apart, each of `count` elements.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub offset: Quantity,
    pub count: Quantity,
    /// The size of one.
    pub element: usize,
    pub height: Quantity,
    pub pitch: Quantity,
}

#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    Fixed(usize),
    /// By the parameter at this position.
    Given(usize),
}

/// Each variant holds the position of a parameter.
#[derive(Clone, Copy, Debug)]
pub enum BufferSize {
    /// Its value, or what the call writes there.
    Given(usize),
    /// What is left of the buffer that it points into.
    RestOf(usize),
    /// That of the buffer for which it is an IPC handle.
    SizeBehind(usize),
}

impl Type {
    /// What it is in C, if that is a number.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Number(number) => Some(number.scalar),
            Self::Device | Self::Descriptor => Some(Scalar::I32),
            Self::Reserved => Some(Scalar::U32),
            Self::Enum(enumeration) => Some(enumeration.scalar()),
            _ => None,
        }
    }

    /// What the call writes through it, if it is the address of one value.
    pub fn output(self) -> Option<Self> {
        match self {
            Self::Pointer { direction: Direction::Out | Direction::Inout, to, .. } => Some(*to),
            _ => None,
        }
    }

    /// Without `const`. CUDA's driver has a type of its own for a device's addresses.
    pub fn c_name(self, vendor: Vendor, is_driver: bool) -> String {
        match self {
            Self::Number(number) => number.c_name,
            Self::Device | Self::Descriptor => "int",
            Self::Reserved => "unsigned int",
            Self::Enum(enumeration) => enumeration.c_name(vendor),
            Self::Handle(kind) => kind.c_name(vendor),
            Self::Struct(kind) => kind.c_name(vendor),
            Self::Array(element, length) => {
                return format!("{}[{length}]", element.c_name(vendor, is_driver));
            }
            Self::Address | Self::Bytes(..) | Self::Buffer(..) if is_driver => {
                vendor.pick("void*", "CUdeviceptr")
            }
            Self::Address | Self::Bytes(..) | Self::Buffer(..) | Self::CallbackData => "void*",
            Self::Pointer { to, .. } => return format!("{}*", to.c_name(vendor, is_driver)),
            Self::HeldBy(_) => "void",
            Self::Text | Self::KernelName | Self::ImagePath => "const char*",
            Self::Image | Self::HostStub => "const void*",
            Self::KernelArguments(_) | Self::LaunchExtra(_) => "void**",
            Self::HostFunction => vendor.pick("hipHostFn_t", "cudaHostFn_t"),
            Self::StreamCallback => vendor.pick("hipStreamCallback_t", "cudaStreamCallback_t"),
        }
        .to_owned()
    }

    pub fn size(self, release: Release) -> u32 {
        match self {
            Self::Struct(kind) => kind.layout(release).size,
            Self::Array(element, length) => element.size(release) * length,
            _ => self.scalar().unwrap_or(Scalar::U64).bytes() as u32,
        }
    }

    fn alignment(self, release: Release) -> u32 {
        match self {
            Self::Struct(kind) => kind.layout(release).alignment,
            Self::Array(element, _) => element.alignment(release),
            _ => self.size(release),
        }
    }
}

struct Struct {
    /// HIP's and CUDA's. A union inside a struct may have none.
    c_names: Option<[&'static str; 2]>,
    is_union: bool,
    fields: &'static [Field],
}

pub struct Field {
    pub name: &'static str,
    pub kind: Type,
    only: Option<(Vendor, Versions)>,
}

/// A struct as one release has it.
pub struct Layout {
    pub size: u32,
    alignment: u32,
    /// Each with its offset.
    pub fields: Vec<(&'static Field, u32)>,
}

/// A field that is no struct, however deep it lies.
pub struct Leaf {
    /// Such as `location.id`.
    pub path: String,
    pub offset: u32,
    pub kind: Type,
}

/// The generated code also has a Rust struct for each, with the layout that `cpu` has.
macro_rules! structs {
    ($($name:ident = $description:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum StructKind {
            $($name,)*
        }

        impl StructKind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        static STRUCTS: &[Struct] = &[$($description,)*];

        $(impl Argument for $name {
            unsafe fn load(word: u64) -> Self {
                // SAFETY: the caller promises that the word is the address of one.
                unsafe { (word as *const Self).read_unaligned() }
            }

            fn word(&self) -> u64 {
                std::ptr::from_ref(self) as u64
            }
        })*
    };
}

include!(concat!(env!("OUT_DIR"), "/structs.rs"));

impl StructKind {
    fn described(self) -> &'static Struct {
        &STRUCTS[self as usize]
    }

    pub fn is_union(self) -> bool {
        self.described().is_union
    }

    pub fn is_ipc_handle(self) -> bool {
        matches!(self, Self::IpcMemHandle | Self::IpcEventHandle)
    }

    pub fn c_name(self, vendor: Vendor) -> &'static str {
        self.described().c_names.map_or("union", |[hip, cuda]| vendor.pick(hip, cuda))
    }

    /// The fields that any release has.
    pub fn fields(self) -> &'static [Field] {
        self.described().fields
    }

    /// By C's rules.
    pub fn layout(self, release: Release) -> Layout {
        let is_there = |field: &&Field| {
            field
                .only
                .is_none_or(|(vendor, versions)| vendor == release.vendor() && release.is_within(versions))
        };
        let mut layout = Layout { size: 0, alignment: 1, fields: Vec::new() };
        for field in self.fields().iter().filter(is_there) {
            let alignment = field.kind.alignment(release);
            let offset = if self.is_union() { 0 } else { layout.size.next_multiple_of(alignment) };
            layout.fields.push((field, offset));
            layout.size = layout.size.max(offset + field.kind.size(release));
            layout.alignment = layout.alignment.max(alignment);
        }
        Layout { size: layout.size.next_multiple_of(layout.alignment), ..layout }
    }

    pub fn leaves(self, release: Release) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        for (&Field { name, kind, .. }, offset) in self.layout(release).fields {
            match kind {
                Type::Struct(inner) => leaves.extend(inner.leaves(release).into_iter().map(|leaf| Leaf {
                    path: format!("{name}.{}", leaf.path),
                    offset: offset + leaf.offset,
                    kind: leaf.kind,
                })),
                _ => leaves.push(Leaf { path: name.to_owned(), offset, kind }),
            }
        }
        leaves
    }

    /// The path and the type of each leaf that any release has.
    pub fn paths(self) -> Vec<(String, Type)> {
        let mut paths = Vec::new();
        for &Field { name, kind, .. } in self.fields() {
            match kind {
                Type::Struct(inner) => paths
                    .extend(inner.paths().into_iter().map(|(path, kind)| (format!("{name}.{path}"), kind))),
                _ => paths.push((name.to_owned(), kind)),
            }
        }
        paths
    }

    pub fn leaf(self, release: Release, path: &str) -> Option<Leaf> {
        self.leaves(release).into_iter().find(|leaf| leaf.path == path)
    }
}
