//! The types of parameters and fields.

use super::backend::{Api, Release};
use super::constants::Enumeration;
use super::memory::Memory;
use super::scalar::{Number, Scalar};
use super::structs::StructKind;
use super::types::HandleKind;

/// Where a variant holds a `usize`, that is the position of another parameter, or in a struct of another field.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Number(Number),
    /// A device's index.
    Device,
    /// A file descriptor.
    Descriptor,
    /// Flags that must be zero.
    Reserved,
    /// A status, as the functions that give its name take it.
    Status,
    Enum(&'static Enumeration),
    Handle(HandleKind),
    Struct(StructKind),
    /// A field with so many elements.
    Array(&'static Type, u32),
    /// An address that the call only names.
    Address,
    /// The address of a buffer's bytes.
    Bytes(Direction, &'static Extent),
    /// The address of memory that the call makes.
    Buffer(Memory, BufferSize),
    /// The address of one value.
    Pointer {
        direction: Direction,
        to: &'static Type,
        /// Whether the runtime may use it after the call has returned.
        is_used_later: bool,
    },
    /// The address of the first of several values.
    List {
        direction: Direction,
        of: &'static Type,
        count: usize,
    },
    /// The same, where the runtime owns the values.
    Lent {
        of: &'static Type,
        count: usize,
    },
    /// Room of that size for the call to write text to.
    Chars(usize),
    /// A pitched pointer to memory that the call makes, with that extent.
    Pitched(usize),
    /// A value whose type depends on an attribute.
    HeldBy(usize),
    Text,
    /// Text that is a kernel's symbol.
    KernelName,
    /// Text that is the path of a file which the call writes.
    DataPath,
    /// Text that is the path of a code object.
    ImagePath,
    /// The bytes of a code object.
    Image,
    HostStub,
    /// A host stub, or a kernel's handle.
    AnyKernel,
    /// A registered `__device__` variable.
    Symbol,
    /// The address of each argument of a kernel.
    KernelArguments(usize),
    /// The same arguments, packed into one block.
    LaunchExtra(usize),
    HostFunction,
    StreamCallback,
    /// What that host function is handed.
    CallbackData(usize),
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
    /// A pitch times a height, each as for `Given`.
    Product(usize, usize),
    /// That of the variable.
    SizeOf(usize),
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
            Self::Device | Self::Descriptor | Self::Status => Some(Scalar::I32),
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

    /// Whether it is a field that holds text.
    pub fn is_text_field(self) -> bool {
        matches!(self, Self::Array(Self::Number(Number { c_name: "char", .. }), _))
    }

    /// The struct that it is, if it is one.
    pub fn as_struct(self) -> Option<StructKind> {
        match self {
            Self::Struct(kind) => Some(kind),
            Self::Pitched(_) => Some(StructKind::PitchedPtr),
            _ => None,
        }
    }

    /// What it points at or is an array of, if the description says.
    pub fn inner(self) -> Option<Self> {
        match self {
            Self::Pointer { to: inner, .. }
            | Self::List { of: inner, .. }
            | Self::Lent { of: inner, .. }
            | Self::Array(inner, _) => Some(*inner),
            _ => None,
        }
    }

    /// Without `const`. CUDA's driver has a type of its own for a device's addresses.
    pub fn c_name(self, api: Api) -> String {
        let vendor = api.vendor();
        match self {
            Self::Number(number) => number.c_name,
            Self::Device | Self::Descriptor => "int",
            Self::Reserved => "unsigned int",
            Self::Status => ["hipError_t", "cudaError_t", "CUresult"][api as usize],
            Self::Enum(enumeration) => enumeration.c_name(api),
            Self::Handle(kind) => kind.c_name(api),
            Self::Struct(kind) => kind.c_name(api),
            Self::Pitched(_) => StructKind::PitchedPtr.c_name(api),
            Self::Array(element, length) => return format!("{}[{length}]", element.c_name(api)),
            Self::Address | Self::Bytes(..) | Self::Buffer(..) if api == Api::Driver => "CUdeviceptr",
            Self::Address | Self::Bytes(..) | Self::Buffer(..) | Self::AnyKernel | Self::CallbackData(_) => {
                "void*"
            }
            Self::Pointer { to, .. } | Self::List { of: to, .. } => return format!("{}*", to.c_name(api)),
            Self::Lent { of, .. } => return format!("const {}*", of.c_name(api)),
            Self::Chars(_) => "char*",
            Self::HeldBy(_) => "void",
            Self::Text | Self::KernelName | Self::DataPath | Self::ImagePath => "const char*",
            Self::Image | Self::HostStub | Self::Symbol => "const void*",
            Self::KernelArguments(_) | Self::LaunchExtra(_) => "void**",
            Self::HostFunction => vendor.pick("hipHostFn_t", "cudaHostFn_t"),
            Self::StreamCallback => vendor.pick("hipStreamCallback_t", "cudaStreamCallback_t"),
        }
        .to_owned()
    }

    pub fn size(self, release: Release) -> u32 {
        match self {
            _ if let Some(kind) = self.as_struct() => kind.layout(release).size,
            Self::Array(element, length) => element.size(release) * length,
            _ => self.scalar().unwrap_or(Scalar::U64).bytes() as u32,
        }
    }

    pub fn alignment(self, release: Release) -> u32 {
        match self {
            Self::Struct(kind) => kind.layout(release).alignment,
            Self::Array(element, _) => element.alignment(release),
            _ => self.size(release),
        }
    }
}
