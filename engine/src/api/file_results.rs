//! The ways that file calls report back, and how each becomes a status.

use std::io;

use super::{Returned, Status};
use crate::os::c_library;

const LIBRARY_STATUSES_NEGATED: i32 = -5000;

/// `hipFileError_t` and `CUfileError_t`, which are returned by value.
#[repr(C)]
pub struct FileError {
    /// A library's own code, or -1 with `errno` set.
    pub code: i32,
    /// What the runtime said, if the code is [`Status::FILE_RUNTIME_ERROR`].
    pub runtime: Status,
}

/// The bytes moved; or -1 with `errno` set; or a library's or the runtime's status, negated.
#[repr(transparent)]
pub struct Count(pub isize);

/// A descriptor or zero; or -1 with `errno` set.
#[repr(transparent)]
pub struct SystemResult(pub i32);

/// A call that fails and leaves `errno` at zero must not read as a success.
fn of_errno(number: i32) -> Status {
    if number > 0 { Status(-number) } else { Status::UNKNOWN }
}

impl From<io::Error> for Status {
    fn from(error: io::Error) -> Self {
        of_errno(error.raw_os_error().unwrap_or_default())
    }
}

impl From<FileError> for Returned {
    fn from(FileError { code, runtime }: FileError) -> Self {
        let status = if code == -1 { of_errno(c_library::errno()) } else { Status(code) };
        Self { status, value: runtime.0 as u64 }
    }
}

impl From<Count> for Returned {
    fn from(Count(count): Count) -> Self {
        match count {
            0.. => Self { status: Status::SUCCESS, value: count as u64 },
            -1 => match of_errno(c_library::errno()) {
                // cuFile leaves some of its own statuses in `errno`.
                Status(negated @ ..=LIBRARY_STATUSES_NEGATED) => Status(-negated).into(),
                status => status.into(),
            },
            _ => count.unsigned_abs().try_into().map_or(Status::UNKNOWN, Status).into(),
        }
    }
}

impl From<SystemResult> for Returned {
    fn from(SystemResult(result): SystemResult) -> Self {
        let status = if result < 0 { of_errno(c_library::errno()) } else { Status::SUCCESS };
        Self { status, value: i64::from(result) as u64 }
    }
}
