//! The described functions.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

use super::abi::{Implementation, Parameters, Words};
use super::backend::{Api, Backend, Release, Vendor, Versions};
use super::constants;
use super::kinds::*;
use super::memory::Memory;
use super::on_first_use::kept;
use super::results::{Count, Depth, Errno, FileError, Returned, Returns};
use super::scalar::{Number, Scalar};
use super::status::Status;
use super::structs::*;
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

/// What a function of CUDA's driver needs before it is called. The runtime's and HIP's see to that themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// `cuInit`.
    Init,
    /// A context, bound to the calling thread.
    Context,
    /// `cuInit`. It changes the thread's context, which is the scenario's own business from then on.
    OwnContext,
}

/// What a function's status is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reports {
    Itself,
    /// An earlier call of its thread.
    LastError,
    /// The same, which it then clears.
    LastErrorOnce,
    /// It is `not_ready` while the work of an event among its arguments is not over.
    Events,
}

impl Reports {
    pub fn is_the_last_error(self) -> bool {
        matches!(self, Self::LastError | Self::LastErrorOnce)
    }
}

/// Where a function queues work that no effect describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queues {
    AsItsEffectSays,
    /// The one among its arguments. Without one it is the default stream, and the call is synchronous.
    InStream,
    Anywhere,
}

/// The functions that one file describes.
pub struct Family {
    pub name: &'static str,
    /// The first sentence of that file.
    pub summary: &'static str,
}

impl Family {
    pub const ALL: &[Self] = &include!(concat!(env!("OUT_DIR"), "/families.rs"));
}

pub struct Description {
    /// There are several where the name, the symbol or a type changed between versions.
    hip: &'static [Name],
    cuda: &'static [Name],
    /// The name of the file that describes it.
    pub family: &'static str,
    /// Itself, unless it is a variant: the same call under another name.
    original: Function,
    /// Whether it is the variant in which the default stream is the thread's own.
    pub is_per_thread: bool,
    pub library: Library,
    pub needs: Needs,
    pub parameters: &'static [Parameter],
    pub returns: Returns,
    pub reports: Reports,
    pub queues: Queues,
    /// What to call on a runtime that lacks it.
    pub instead: Option<Mapping>,
}

pub struct Name {
    /// As a C programmer writes it.
    pub name: &'static str,
    /// As the library exports it.
    pub symbol: &'static str,
    versions: Versions,
    pub header: Header,
    /// The parameters that have another C type here than their kind gives, by their positions.
    types: &'static [(usize, &'static str)],
}

/// Where a function is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Header {
    /// In its library's main header.
    Usual,
    Own(&'static str),
    /// Nowhere that a program can count on.
    None,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Type,
    is_const: bool,
    /// Whether what the call writes there may differ between two runs on one runtime.
    pub is_unsteady: bool,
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
    /// An output that nobody looks at.
    Unread,
    /// One field of an output that is a struct.
    Field(usize, &'static str),
    /// A struct whose fields are these outputs.
    Fields(&'static [(&'static str, usize)]),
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

            /// Each has a closure, so that a debug build's stack frame need not hold them all.
            fn describer(self) -> fn() -> Description {
                match self {
                    $(Self::$name => || $description,)*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

impl Function {
    pub fn description(self) -> &'static Description {
        static ALL: [OnceLock<Description>; Function::ALL.len()] = [const { OnceLock::new() }; _];
        ALL[self as usize].get_or_init(|| self.describer()())
    }

    /// The function whose effect and model it has: itself, unless it is a variant.
    pub fn original(self) -> Self {
        self.description().original
    }

    /// What messages call it on a back end: its symbol there, or else the other vendor's.
    pub fn label(self, backend: Backend) -> String {
        let description = self.description();
        let other = || description.names().next().unwrap_or_default().to_owned();
        description.symbol(backend).unwrap_or_else(other)
    }

    /// Those that have this name or symbol. Two have, where a signature changed between versions.
    pub fn called(name: &str) -> impl Iterator<Item = Self> {
        static BY_NAME: LazyLock<HashMap<&str, Vec<Function>>> = LazyLock::new(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for &function in Function::ALL {
                for spelling in function.description().spellings() {
                    let forms = by_name.entry(spelling).or_default();
                    if !forms.contains(&function) {
                        forms.push(function);
                    }
                }
            }
            by_name
        });
        BY_NAME.get(name).into_iter().flatten().copied()
    }
}

impl Description {
    fn all_of(&self, vendor: Vendor) -> &'static [Name] {
        vendor.pick(self.hip, self.cuda)
    }

    /// The one that the vendor's latest version has, of those that have it.
    pub fn latest(&self, vendor: Vendor) -> Option<&'static Name> {
        self.all_of(vendor).iter().max_by_key(|name| name.versions.before)
    }

    pub fn on(&self, release: Release) -> Option<&'static Name> {
        self.all_of(release.vendor()).iter().find(|name| release.is_within(name.versions))
    }

    /// The symbol that a back end has it under, in its latest version. `cpu` has them all, under its own prefix.
    pub fn symbol(&self, backend: Backend) -> Option<String> {
        match (backend, self.latest(Vendor::Hip), self.latest(Vendor::Cuda)) {
            (Backend::Hip, Some(own), _) | (Backend::Cuda, _, Some(own)) => Some(own.symbol.to_owned()),
            (Backend::Cpu, Some(hip), _) => Some(backend.spell(hip.name, "")),
            (Backend::Cpu, None, Some(cuda)) => Some(cuda.symbol.replacen("cuda", "cpu", 1)),
            _ => None,
        }
    }

    /// As a C programmer writes it.
    pub fn name(&self, vendor: Vendor) -> Option<&'static str> {
        Some(self.latest(vendor)?.name)
    }

    /// HIP's, and then CUDA's.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [Vendor::Hip, Vendor::Cuda].map(|vendor| self.name(vendor)).into_iter().flatten()
    }

    /// Its names and its symbols in every version. Some come more than once.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.hip.iter().chain(self.cuda).flat_map(|it| [it.name, it.symbol])
    }

    /// The latest of the names that are spelled so, and whose it is.
    pub fn spelled(&self, spelling: &str) -> Option<(&'static Name, Vendor)> {
        let all = [Vendor::Hip, Vendor::Cuda]
            .into_iter()
            .flat_map(|vendor| self.all_of(vendor).iter().map(move |name| (name, vendor)));
        all.filter(|(it, _)| it.name == spelling || it.symbol == spelling)
            .max_by_key(|(it, _)| it.versions.before)
    }

    /// Whose name or symbol for it this is.
    pub fn vendor_of(&self, name: &str) -> Option<Vendor> {
        Some(self.spelled(name)?.1)
    }

    pub fn exists_on(&self, release: Release) -> bool {
        release.backend == Backend::Cpu || self.on(release).is_some()
    }

    /// Whose types it takes.
    pub fn api(&self, vendor: Vendor) -> Api {
        vendor.pick(Api::Hip, if self.library == Library::Driver { Api::Driver } else { Api::Cuda })
    }

    pub fn is_unsigned_on_cuda_alone(&self, position: usize) -> bool {
        self.parameters[position].kind.scalar() == Some(Scalar::I32)
            && self.cuda.iter().any(|name| name.types.contains(&(position, "unsigned int")))
    }

    /// Whether only a compiler calls it.
    pub fn is_compilers_hook(&self) -> bool {
        self.names().any(|name| name.starts_with("__"))
    }

    /// Whether a scenario may call it by its name. The C library's are left to ops, which check their paths.
    pub fn is_direct(&self) -> bool {
        self.library != Library::C && !self.is_compilers_hook()
    }

    /// That of a parameter, where it has that name.
    pub fn c_type(&self, position: usize, name: &Name, vendor: Vendor) -> String {
        let Parameter { kind, is_const, .. } = self.parameters[position];
        let plain = kind.c_name(self.api(vendor));
        match name.types.iter().find(|(stated, _)| *stated == position) {
            Some((_, own)) => (*own).to_owned(),
            None if is_const && matches!(kind, Type::Handle(_)) => plain.replace("_t", "_const_t"),
            None if is_const && plain.ends_with('*') => format!("const {plain}"),
            None => plain,
        }
    }

    pub fn c_result(&self, vendor: Vendor) -> String {
        self.returns.c_name(self.api(vendor))
    }

    /// Its declaration in the header of the vendor that has this name for it.
    pub fn signature_as(&self, spelling: &str) -> String {
        let (name, vendor) = self.spelled(spelling).expect("it is called so");
        let parameters = self.parameters.iter().enumerate();
        let parameters =
            parameters.map(|(position, it)| format!("{} {}", self.c_type(position, name, vendor), it.name));
        format!("{} {spelling}({})", self.c_result(vendor), parameters.collect::<Vec<_>>().join(", "))
    }
}
