//! One call to a runtime function.

use serde::{Deserialize, Serialize};

use super::{ParameterType, Steps};
use crate::api::{Function, Status};
use crate::expr::{Expr, Place, Scalar, Slot, Template};

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub function: Function,
    /// One for each of the row's parameters.
    pub arguments: Vec<Argument>,
    pub expect: Expectation,
    /// Takes whether the status was success.
    pub succeeded: Option<Place>,
    /// Takes the handle or count that the function returned.
    pub returned: Option<Place>,
    /// Run after a success: what a declaration needs besides this call.
    pub then: Steps,
}

impl Call {
    /// Those of the kernel that it launches, if it does.
    pub fn kernel_arguments(&self) -> &[(ParameterType, Expr)] {
        let found = self.arguments.iter().find_map(|argument| match argument {
            Argument::KernelArguments(values) => Some(&values[..]),
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// The kernel that it names by its symbol.
    pub fn entry(&self) -> Option<EntryPoint> {
        self.arguments.iter().find_map(|argument| match argument {
            Argument::Symbol(entry) => Some(*entry),
            _ => None,
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Argument {
    Constant(u64),
    /// A constant, and what C source would call it.
    Named(u64, String),
    Slot(Slot),
    Value(Expr),
    /// The address of a zeroed word, which is stored after a success. The row gives its type:
    /// an `i32` is sign-extended, and an `f32` is milliseconds that become a duration.
    Output(Option<Place>),
    /// The same, where the word starts as this argument's.
    Exchanged(Box<Argument>, Option<Place>),
    /// The address of the text, ended by a NUL.
    Text(Template),
    /// The same, for a data path. The step fails if it leads where the case may not go.
    Path(Template),
    /// The address of a word with this value, which the runtime may read at any later time.
    Lasting(Expr),
    /// The address of this place, zeroed, which the runtime may write at any later time.
    LateOutput(Place),
    /// The address of the array that starts at this slot: a struct that the call reads, or fills in.
    Array(Slot),
    /// The address of a C struct with these first fields, each already encoded. The rest are zero.
    Struct(Vec<(Scalar, Expr)>),
    /// The address of an array of pointers to these values, each already encoded.
    KernelArguments(Vec<(ParameterType, Expr)>),
    /// The address of an image's bytes, ended by a NUL in case they are PTX.
    ImageBytes(u32),
    /// The address of the path of an image's file.
    ImagePath(u32),
    /// The address of the wrapper that a compiler would register for an image.
    FatBinary(u32),
    /// The address of the entry's symbol name. It is unique to the entry, so it also stands in for a host stub.
    Symbol(EntryPoint),
    /// The function, of the type that the call takes, that runs the [`Self::Callback`] beside it.
    HostFunction,
    /// The host function's data: these steps, and a copy of the frames as they are now.
    Callback(Steps),
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Self {
        match value {
            Expr::Constant(word) => Self::Constant(word),
            Expr::Slot(slot) => Self::Slot(slot),
            _ => Self::Value(value),
        }
    }
}

/// One of an image's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub image: u32,
    pub entry: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Expectation {
    Success,
    OneOf(Vec<Status>),
    /// Any status but success.
    Error,
    Any,
}

impl Expectation {
    #[inline]
    pub fn allows(&self, status: Status) -> bool {
        match self {
            Self::Success => status == Status::SUCCESS,
            Self::OneOf(statuses) => statuses.contains(&status),
            Self::Error => status != Status::SUCCESS,
            Self::Any => true,
        }
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Success => formatter.write_str("success"),
            Self::OneOf(statuses) => {
                formatter.write_str(&statuses.iter().map(Status::to_string).collect::<Vec<_>>().join(" or "))
            }
            Self::Error => formatter.write_str("an error"),
            Self::Any => formatter.write_str("any status"),
        }
    }
}
