//! The Rust types of handles and pointers. Each is one word, as it is in C.

use std::ffi::c_void;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::backend::{Api, TypeNames, Vendor};

macro_rules! handles {
    ($($name:ident $noun:literal $c_names:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum HandleKind {
            $($name,)*
        }

        impl HandleKind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn noun(self) -> &'static str {
                match self {
                    $(Self::$name => $noun,)*
                }
            }

            pub fn c_name(self, api: impl Into<Api>) -> &'static str {
                let names = match self {
                    $(Self::$name => $c_names,)*
                };
                names.of(api.into()).expect("some vendor has it")
            }
        }

        $(
            addresses!($name);

            impl From<$name> for Handle {
                fn from(handle: $name) -> Self {
                    Self { kind: HandleKind::$name, value: handle.0 }
                }
            }
        )*
    };
}

macro_rules! addresses {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub usize);

        impl FromWord for $name {
            fn from_word(word: u64) -> Self {
                Self(word as usize)
            }

            fn to_word(self) -> u64 {
                self.0 as u64
            }
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/handles.rs"));

addresses! {
    /// The address of text that ends with a NUL.
    Text
    /// The host address under which a compiler has registered a kernel.
    HostStub
        /// The host address under which a compiler has registered a `__device__` variable.
    DeviceSymbol
    /// The address of a function that takes its data.
    HostFunction
    /// The address of a function that takes a stream, a status and its data.
    StreamCallback
}

/// A handle of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub kind: HandleKind,
    pub value: usize,
}

impl HandleKind {
    /// The others are pointers.
    pub fn is_an_integer(self, vendor: Vendor) -> bool {
        vendor == Vendor::Cuda && matches!(self, Self::PhysicalMemory | Self::Texture | Self::Surface)
    }

    /// Its noun, as a scenario writes it.
    pub fn word(self) -> String {
        self.noun().replace(' ', "_")
    }
}

impl Stream {
    pub const DEFAULT: Self = Self(0);
    /// `hipStreamLegacy` and `cudaStreamLegacy`: the default stream, however a program was compiled.
    pub const LEGACY: Self = Self(1);
    /// `hipStreamPerThread` and `cudaStreamPerThread`.
    pub const PER_THREAD: Self = Self(2);
}

macro_rules! pointers {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy)]
        pub struct $name<T>(pub usize, PhantomData<T>);

        impl<T: Copy> FromWord for $name<T> {
            fn from_word(word: u64) -> Self {
                Self(word as usize, PhantomData)
            }

            fn to_word(self) -> u64 {
                self.0 as u64
            }
        }
    )*};
}

pointers! {
    /// A pointer that a call writes a result through. It may be null.
    Out
    /// A pointer to a value that a call reads. It may be null.
        In
    /// A pointer to the first of several values. It may be null.
    List
}

/// A C type that fits a word.
pub trait FromWord: Copy {
    fn from_word(word: u64) -> Self;

    fn to_word(self) -> u64;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl FromWord for $type {
            fn from_word(word: u64) -> Self {
                word as Self
            }

            fn to_word(self) -> u64 {
                self as u64
            }
        }
    )*};
}

integers!(u8, u16, i32, u32, i64, u64, usize);

/// What a compiler hands to `__hipRegisterFatBinary` or `__cudaRegisterFatBinary`.
#[repr(C)]
pub struct FatBinaryWrapper {
    pub magic: u32,
    pub version: u32,
    pub image: *const c_void,
    pub unused: *const c_void,
}
