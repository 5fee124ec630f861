//! How anything here fails: with the status that the call returns.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;

use crate::api::constants::{Constant, Enumeration};
use crate::api::{Backend, Release, Status};
use crate::effects::Refusal;

pub type Result<T = ()> = std::result::Result<T, Status>;

/// No runtime gives it. The worker skips the case, whatever the step expects.
pub const UNMODELLED: Status = Status(i32::MAX);

thread_local! {
    static LATEST_UNMODELLED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// For a form of a call that `cpu` cannot answer for. `what` is a noun, such as "a copy to an array".
pub fn unmodelled(what: impl Into<String>) -> Status {
    LATEST_UNMODELLED.set(what.into());
    UNMODELLED
}

/// For a system call that should have made memory.
pub fn out_of_memory(error: std::io::Error) -> Status {
    match error.kind() {
        std::io::ErrorKind::Unsupported => unmodelled("this kind of memory on this system"),
        _ => Status::OUT_OF_MEMORY,
    }
}

/// What this thread's call has just asked for, if the status says that it is not modelled.
pub fn what_is_unmodelled(status: Status) -> Option<String> {
    (status == UNMODELLED).then(|| LATEST_UNMODELLED.take())
}

/// Turns a panic into a status, because unwinding into C would abort.
pub fn contain<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Status::UNKNOWN))
}

pub fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub fn require_flags(flags: u32, known: &[Constant]) -> Result {
    require(
        known.iter().fold(flags, |rest, flag| rest & !flag.value(Backend::Cpu)) == 0,
        Status::INVALID_VALUE,
    )
}

pub fn require_one_of(value: u32, known: &[Constant], otherwise: Status) -> Result {
    require(known.iter().any(|constant| constant.value(Backend::Cpu) == value), otherwise)
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Status(status) => status,
            Refusal::Array => unmodelled("a copy to or from an array"),
            Refusal::Unmodelled(what) => unmodelled(what),
        }
    }
}

/// A lock is poisoned only by a panic, which was reported as `unknown` too.
impl<T> From<PoisonError<T>> for Status {
    fn from(_: PoisonError<T>) -> Self {
        Self::UNKNOWN
    }
}

/// For a value that is not modelled, or is none of its enum's.
pub fn refusal_of(enumeration: &Enumeration, value: i32, otherwise: Status) -> Status {
    let member = enumeration.member_with(value as u64, Release::CPU);
    member.and_then(|member| member.on(Release::CPU)).map_or(otherwise, |it| unmodelled(it.name))
}
