//! The ways that a C function reports back, and how each becomes a status.

use std::cell::Cell;
use std::io;

use serde::{Deserialize, Serialize};

use super::backend::Api;
use super::kinds::Type;
use super::status::Status;
use super::structs::{ChannelFormat, StructKind};
use super::types::{FatBinary, HandleKind, Text};
use crate::os::c_library;

const LIBRARY_STATUSES_NEGATED: i32 = -5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Returns {
    Status,
    Errno,
    Count,
    FileError,
    Void,
    Depth,
    Handle(HandleKind),
    /// An `int` that is an answer.
    Number,
    /// The address of text that the runtime owns, or null.
    Text,
    /// Its word is the address of a copy, which lasts until the thread's next such call.
    Struct(StructKind),
}

impl Returns {
    pub fn has_status(self) -> bool {
        matches!(self, Self::Status | Self::Errno | Self::Count | Self::FileError)
    }

    pub fn c_name(self, api: Api) -> String {
        let vendor = api.vendor();
        match self {
            Self::Status => return Type::Status.c_name(api),
            Self::Text => "const char*",
            Self::Struct(kind) => kind.c_name(api),
            Self::Number | Self::Errno | Self::Depth => "int",
            Self::Count => "ssize_t",
            Self::FileError => vendor.pick("hipFileError_t", "CUfileError_t"),
            Self::Void => "void",
            Self::Handle(kind) => kind.c_name(api),
        }
        .to_owned()
    }

    /// Reads a result from the bytes of a word. Nothing that sets `errno` may come between the call and this.
    pub fn read(self, word: u64) -> Returned {
        match self {
            Self::Status => Status(word as i32).read(),
            Self::Errno => Errno(word as i32).read(),
            Self::Count => Count(word as isize).read(),
            Self::FileError => FileError { code: word as i32, runtime: Status((word >> 32) as i32) }.read(),
            Self::Void | Self::Depth => ().read(),
            Self::Number => (word as i32).read(),
            Self::Handle(_) | Self::Text | Self::Struct(_) => {
                Returned { status: Status::SUCCESS, value: word }
            }
        }
    }
}

/// Every way that a function reports back, in one shape.
#[derive(Clone, Copy, Debug)]
pub struct Returned {
    pub status: Status,
    /// A returned handle or count; otherwise zero.
    pub value: u64,
}

impl From<Status> for Returned {
    fn from(status: Status) -> Self {
        Self { status, value: 0 }
    }
}

impl From<Result<u64, Status>> for Returned {
    fn from(result: Result<u64, Status>) -> Self {
        result.map_or_else(Self::from, |value| Self { status: Status::SUCCESS, value })
    }
}

pub trait CResult {
    /// As the caller.
    fn read(self) -> Returned;

    /// As the function.
    fn give(returned: Returned) -> Self;
}

impl CResult for Status {
    fn read(self) -> Returned {
        self.into()
    }

    fn give(returned: Returned) -> Self {
        returned.status
    }
}

impl CResult for () {
    fn read(self) -> Returned {
        Status::SUCCESS.into()
    }

    fn give(_: Returned) {}
}

/// What pushing or popping a range returns. It is no status.
#[repr(transparent)]
pub struct Depth(i32);

impl CResult for Depth {
    fn read(self) -> Returned {
        Status::SUCCESS.into()
    }

    fn give(returned: Returned) -> Self {
        Self(returned.value as i32)
    }
}

impl CResult for FatBinary {
    fn read(self) -> Returned {
        Returned { status: Status::SUCCESS, value: self.0 as u64 }
    }

    fn give(returned: Returned) -> Self {
        Self(returned.value as usize)
    }
}

impl CResult for i32 {
    fn read(self) -> Returned {
        Ok(self as u64).into()
    }

    /// An error is no answer.
    fn give(returned: Returned) -> Self {
        if returned.status == Status::SUCCESS { returned.value as i32 } else { -1 }
    }
}

impl CResult for Text {
    fn read(self) -> Returned {
        Ok(self.0 as u64).into()
    }

    fn give(returned: Returned) -> Self {
        Self(returned.value as usize)
    }
}

impl CResult for ChannelFormat {
    fn read(self) -> Returned {
        /// It is padded to whole words, which is how a frame takes it.
        #[repr(align(8))]
        #[derive(Clone, Copy)]
        struct Padded(#[allow(dead_code, reason = "it is read through its address")] ChannelFormat);

        thread_local! {
            static LATEST: Cell<Padded> = const { Cell::new(Padded(ChannelFormat::NONE)) };
        }
        LATEST.set(Padded(self));
        Ok(LATEST.with(|latest| latest.as_ptr() as u64)).into()
    }

    fn give(returned: Returned) -> Self {
        // SAFETY: that is what the word of a struct is, unless the call has failed.
        unsafe { (returned.value as *const Self).as_ref() }.copied().unwrap_or(Self::NONE)
    }
}

impl ChannelFormat {
    const NONE: Self = Self { x: 0, y: 0, z: 0, w: 0, f: 0 };
}

/// A call that fails and leaves `errno` at zero must not read as a success.
fn of_errno(number: i32) -> Status {
    if number > 0 { Status(-number) } else { Status::UNKNOWN }
}

impl From<io::Error> for Status {
    fn from(error: io::Error) -> Self {
        of_errno(error.raw_os_error().unwrap_or_default())
    }
}

/// `hipFileError_t` and `CUfileError_t`, which are returned by value.
#[repr(C)]
pub struct FileError {
    /// A library's own code, or -1 with `errno` set.
    code: i32,
    /// What the runtime said, if the code is [`Status::FILE_RUNTIME_ERROR`].
    runtime: Status,
}

impl CResult for FileError {
    fn read(self) -> Returned {
        let status = if self.code == -1 { of_errno(c_library::errno()) } else { Status(self.code) };
        Returned { status, value: self.runtime.0 as u64 }
    }

    fn give(returned: Returned) -> Self {
        match returned.status {
            runtime @ Status(1..5000) => Self { code: Status::FILE_RUNTIME_ERROR.0, runtime },
            Status(..=-1) => Self { code: Errno::give(returned).0, runtime: Status::SUCCESS },
            Status(code) => Self { code, runtime: Status::SUCCESS },
        }
    }
}

/// The bytes moved; or -1 with `errno` set; or a library's or the runtime's status, negated.
#[repr(transparent)]
pub struct Count(pub isize);

impl CResult for Count {
    fn read(self) -> Returned {
        match self.0 {
            count @ 0.. => Returned { status: Status::SUCCESS, value: count as u64 },
            -1 => match of_errno(c_library::errno()) {
                // cuFile leaves some of its own statuses in `errno`.
                Status(negated @ ..=LIBRARY_STATUSES_NEGATED) => Status(-negated).into(),
                status => status.into(),
            },
            negated => negated.unsigned_abs().try_into().map_or(Status::UNKNOWN, Status).into(),
        }
    }

    fn give(returned: Returned) -> Self {
        match returned.status {
            Status::SUCCESS => Self(returned.value as isize),
            Status(..0) => Self(Errno::give(returned).0 as isize),
            Status(code) => Self(-(code as isize)),
        }
    }
}

/// A descriptor or zero; or -1 with `errno` set.
#[repr(transparent)]
pub struct Errno(i32);

impl CResult for Errno {
    fn read(self) -> Returned {
        let status = if self.0 < 0 { of_errno(c_library::errno()) } else { Status::SUCCESS };
        Returned { status, value: i64::from(self.0) as u64 }
    }

    fn give(returned: Returned) -> Self {
        if returned.status == Status::SUCCESS {
            return Self(returned.value as i32);
        }
        c_library::set_errno(-returned.status.0);
        Self(-1)
    }
}
