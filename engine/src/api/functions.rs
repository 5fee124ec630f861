//! The described functions.

use serde::{Deserialize, Serialize};

use super::abi::{Implementation, Parameters, Words};
use super::backend::{Backend, Release, Vendor, Versions};
use super::constants;
use super::kinds::*;
use super::memory::Memory;
use super::results::{Count, Depth, Errno, FileError, Returned, Returns};
use super::scalar::{Number, Scalar};
use super::status::Status;
use super::types::*;

/// The library that exports a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Library {
    Runtime,
    /// libcuda, whose functions need a context bound to the calling thread. HIP keeps them in its runtime.
    Driver,
    /// ROCTX or NVTX.
    Marker,
    /// hipFile or cuFile.
    File,
    /// The C library, which is the same on every back end.
    C,
}

pub struct Description {
    hip: Option<Name>,
    cuda: Option<Name>,
    pub library: Library,
    pub parameters: &'static [Parameter],
    pub returns: Returns,
    /// What to call on a runtime that lacks it.
    pub instead: Option<Mapping>,
}

#[derive(Clone, Copy)]
struct Name {
    /// As a C programmer writes it.
    name: &'static str,
    /// As the library exports it.
    symbol: &'static str,
    versions: Versions,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Type,
    is_const: bool,
    /// CUDA's type, where that is another of the same size.
    on_cuda: Option<&'static str>,
}

impl Parameter {
    pub fn is_unsigned_on_cuda_alone(&self) -> bool {
        self.on_cuda == Some("unsigned int") && self.kind.scalar() == Some(Scalar::I32)
    }
}

pub struct Mapping {
    pub function: Function,
    pub arguments: &'static [Mapped],
    /// The positions of the arguments that it drops, each with the value that it must have.
    pub conditions: &'static [(usize, u64)],
}

/// Where an argument comes from. A `usize` is the position of one that was given.
#[derive(Clone, Copy)]
pub enum Mapped {
    Same(usize),
    Fixed(u64),
    LocationOf(usize),
    DeviceOf(usize),
}

/// Calls the function at an address with one description's signature.
pub(super) type Thunk = unsafe fn(usize, &Words) -> Returned;

macro_rules! functions {
    ($($name:ident($parameters:ty) -> $result:ty = $description:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(clippy::enum_variant_names, reason = "they follow the vendors' names")]
        pub enum Function {
            $($name,)*
        }

        /// The tuple of each function's parameter types.
        pub mod parameters {
            use super::*;

            $(pub type $name = $parameters;)*
        }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub(super) fn thunk(self) -> Thunk {
                match self {
                    $(Self::$name => parameters::$name::call::<$result>,)*
                }
            }

            /// The address of a C function with its signature, which hands each call to the implementation.
            pub fn entry_point<I: Implementation>(self) -> usize {
                match self {
                    $(Self::$name => parameters::$name::entry_point::<I, $result, { Self::$name as usize }>(),)*
                }
            }
        }

        static DESCRIPTIONS: &[Description] = &[$($description,)*];
    };
}

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

impl Function {
    pub fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    /// What messages call it on a back end: its symbol there, or else the other vendor's.
    pub fn label(self, backend: Backend) -> String {
        let description = self.description();
        let other = || description.names().next().unwrap_or_default().to_owned();
        description.symbol(backend).unwrap_or_else(other)
    }

    /// Those that have this name or symbol. Two have, where a signature changed between versions.
    pub fn called(name: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |function| function.description().vendor_of(name).is_some())
    }
}

impl Description {
    /// The symbol that a back end has it under, in some version. `cpu` has them all, under its own prefix.
    pub fn symbol(&self, backend: Backend) -> Option<String> {
        match (backend, self.hip, self.cuda) {
            (Backend::Hip | Backend::Cpu, Some(hip), _) => Some(backend.spell(hip.symbol, "")),
            (Backend::Cuda, _, Some(cuda)) => Some(cuda.symbol.to_owned()),
            (Backend::Cpu, None, Some(cuda)) => Some(cuda.symbol.replacen("cuda", "cpu", 1)),
            _ => None,
        }
    }

    /// As a C programmer writes it.
    pub fn name(&self, vendor: Vendor) -> Option<&'static str> {
        Some(vendor.pick(self.hip, self.cuda)?.name)
    }

    /// HIP's, and then CUDA's.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.hip, self.cuda].into_iter().flatten().map(|it| it.name)
    }

    /// Its names, and its symbols where those differ.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.hip, self.cuda].into_iter().flatten().flat_map(|it| [it.name, it.symbol])
    }

    /// Whose name or symbol for it this is.
    pub fn vendor_of(&self, name: &str) -> Option<Vendor> {
        let is_it = |known: Option<Name>| known.is_some_and(|it| it.name == name || it.symbol == name);
        [Vendor::Hip, Vendor::Cuda].into_iter().find(|vendor| is_it(vendor.pick(self.hip, self.cuda)))
    }

    pub fn exists_on(&self, release: Release) -> bool {
        let name = release.vendor().pick(self.hip, self.cuda);
        release.backend == Backend::Cpu || name.is_some_and(|name| release.is_within(name.versions))
    }

    /// Whether only a compiler calls it.
    pub fn is_compilers_hook(&self) -> bool {
        self.names().any(|name| name.starts_with("__"))
    }

    /// Whether a scenario may call it by its name. The C library's are left to ops, which check their paths.
    pub fn is_direct(&self) -> bool {
        self.library != Library::C && !self.is_compilers_hook()
    }

    pub fn c_type(&self, parameter: &Parameter, vendor: Vendor) -> String {
        let plain = parameter.kind.c_name(vendor, self.library == Library::Driver);
        match parameter.on_cuda {
            Some(own) if vendor == Vendor::Cuda => own.to_owned(),
            _ if parameter.is_const && plain.ends_with('*') => format!("const {plain}"),
            _ => plain,
        }
    }

    pub fn c_result(&self, vendor: Vendor) -> &'static str {
        self.returns.c_name(vendor, self.library == Library::Driver)
    }

    /// Its declaration in the header of the vendor that has this name for it.
    pub fn signature_as(&self, name: &str) -> String {
        let vendor = self.vendor_of(name).expect("it is called so");
        let parameters = self.parameters.iter().map(|it| format!("{} {}", self.c_type(it, vendor), it.name));

        format!("{} {name}({})", self.c_result(vendor), parameters.collect::<Vec<_>>().join(", "))
    }
}
