//! A call to a C function that has no row, with the signature that the scenario states.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Expectation, Region, Steps};
use crate::api::Library;
use crate::expr::{Expr, Place, Scalar, Template};

#[derive(Debug, Serialize, Deserialize)]
pub struct NativeCall {
    /// An index into the program's symbols.
    pub symbol: u32,
    pub arguments: Vec<CValue>,
    pub returns: Returns,
    pub expect: Expectation,
    /// Run after a success.
    pub then: Steps,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub library: SymbolSource,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolSource {
    Known(Library),
    /// A file name, which is searched for as the runtime's companions are.
    Named(String),
    Path(PathBuf),
}

/// An argument, a field or a result. A `save` takes what is there after a success.
#[derive(Debug, Serialize, Deserialize)]
pub enum CValue {
    /// The value is already encoded.
    Number { scalar: Scalar, value: Expr, save: Option<Place> },
    /// An address or a handle.
    Pointer { value: Expr, save: Option<Place> },
    /// The address of the text, ended by a NUL.
    Text(Template),
    /// A struct of one `char` array, which holds the region's bytes or else zeros.
    Bytes { size: u32, from: Option<Box<Region>> },
    /// It has at least one field.
    Struct(Vec<CValue>),
    /// The address of a value, which lasts until the call returns.
    Reference(Box<CValue>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Returns {
    /// An `int` that is a status of the runtime.
    Status,
    /// An `int`, or -1 with `errno` set.
    Errno(Option<Place>),
    /// An `ssize_t`, as [`Count`](crate::api::types::Count) reads it.
    Count(Option<Place>),
    /// A [`FileError`](crate::api::types::FileError).
    FileError,
    Void,
    /// Only its type and its `save`s matter.
    Value(CValue),
}
