//! The C types that rows are written in.
//!
//! The interpreter holds every argument as a 64-bit word; [`Parameter`] turns one back into its C type.

use std::ffi::{c_char, c_void};

use serde::{Deserialize, Serialize};

pub use super::file_results::{Count, FileError, SystemResult};
pub use super::memory_types::{IpcHandle, Location, PointerAttributes, PoolProperties};

/// What a parameter is, for code that handles calls generically.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Unsigned,
    Byte,
    Short,
    Size,
    Float,
    Handle(HandleKind),
    /// Memory that the call reads.
    Source,
    /// Memory that the call writes, or an address that it only names.
    Address,
    Text,
    /// Where the call stores a result of this kind.
    Output(&'static Kind),
    /// A struct of this many bytes, passed by value. Its word is its address.
    Struct(usize),
}

pub trait Parameter: Sized {
    const KIND: Kind;

    /// # Safety
    /// A [`Kind::Struct`] word must be the address of such a struct, and a function's word that of a function.
    unsafe fn from_word(word: u64) -> Self;
}

macro_rules! cast_parameters {
    ($($type:ty => $kind:ident,)*) => {$(
        impl Parameter for $type {
            const KIND: Kind = Kind::$kind;

            unsafe fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}

cast_parameters! {
    i32 => Int,
    u32 => Unsigned,
    u8 => Byte,
    u16 => Short,
    usize => Size,
    isize => Size,
    i64 => Size,
    u64 => Size,
    *const c_void => Source,
    *mut c_void => Address,
    *const *mut c_void => Source,
    *const c_char => Text,
}

impl Parameter for f32 {
    const KIND: Kind = Kind::Float;

    unsafe fn from_word(word: u64) -> Self {
        Self::from_bits(word as u32)
    }
}

macro_rules! handles {
    ($($name:ident $noun:literal,)*) => {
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
        }

        $(
            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $name(pub usize);

            impl Parameter for $name {
                const KIND: Kind = Kind::Handle(HandleKind::$name);

                unsafe fn from_word(word: u64) -> Self {
                    Self(word as usize)
                }
            }
        )*
    };
}

handles! {
    Stream "stream",
    Event "event",
    Pool "pool",
    Graph "graph",
    GraphExec "executable graph",
    Module "module",
    Kernel "kernel",
    FatBinary "fat binary",
    FileHandle "file handle",
}

impl Stream {
    pub const DEFAULT: Self = Self(0);
    /// `hipStreamPerThread` and `cudaStreamPerThread`.
    pub const PER_THREAD: Self = Self(2);
}

/// A pointer that a call writes its result through. It may be null.
#[repr(transparent)]
pub struct Out<T>(pub *mut T);

impl<T: Parameter> Parameter for Out<T> {
    const KIND: Kind = Kind::Output(&T::KIND);

    unsafe fn from_word(word: u64) -> Self {
        Self(word as *mut T)
    }
}

/// A pointer to a value that a call reads.
#[repr(transparent)]
pub struct In<T>(pub *const T);

impl<T> Parameter for In<T> {
    const KIND: Kind = Kind::Source;

    unsafe fn from_word(word: u64) -> Self {
        Self(word as *const T)
    }
}

/// `hipFileDescr_t` and `CUfileDescr_t`.
#[repr(C)]
pub struct FileDescription {
    pub kind: i32,
    /// In a union with a pointer.
    pub descriptor: i64,
    pub operations: *const c_void,
}

impl FileDescription {
    /// `hipFileHandleTypeOpaqueFD` and `CU_FILE_HANDLE_TYPE_OPAQUE_FD`.
    pub const BY_DESCRIPTOR: i32 = 1;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

macro_rules! struct_parameters {
    ($($type:ty),*) => {$(
        impl Parameter for $type {
            const KIND: Kind = Kind::Struct(size_of::<Self>());

            unsafe fn from_word(word: u64) -> Self {
                // SAFETY: the caller promises that the word is the address of one.
                unsafe { (word as *const Self).read_unaligned() }
            }
        }
    )*};
}

struct_parameters!(Dim3, IpcHandle, Location, PointerAttributes);

pub type HostFunction = Option<unsafe extern "C" fn(data: *mut c_void)>;
pub type StreamCallback =
    Option<unsafe extern "C" fn(stream: Stream, status: super::Status, data: *mut c_void)>;

macro_rules! function_parameters {
    ($($type:ty),*) => {$(
        impl Parameter for $type {
            const KIND: Kind = Kind::Address;

            unsafe fn from_word(word: u64) -> Self {
                // SAFETY: the caller promises a function's address, and zero is `None`.
                unsafe { std::mem::transmute::<usize, Self>(word as usize) }
            }
        }
    )*};
}

function_parameters!(HostFunction, StreamCallback);

/// What pushing or popping a range returns. NVTX's is negative whenever no tool is listening, so it is no status.
#[repr(transparent)]
pub struct RangeDepth(pub i32);

/// What a compiler hands to `__hipRegisterFatBinary` or `__cudaRegisterFatBinary`.
#[repr(C)]
pub struct FatBinaryWrapper {
    pub magic: u32,
    pub version: u32,
    pub image: *const c_void,
    pub unused: *const c_void,
}
