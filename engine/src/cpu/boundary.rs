//! The C boundary: turns a Rust model into an `extern "C"` function with its row's signature.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;

use super::runtime::{self, Runtime};
use crate::api::constants::Constant;
use crate::api::types::{In, Out};
use crate::api::{Backend, Function, Library, Status};

pub type Result<T = ()> = std::result::Result<T, Status>;

thread_local! {
    static LAST_ERROR: Cell<Status> = const { Cell::new(Status::SUCCESS) };
}

/// Defines `provide`, which puts a file's models in the table. Each line is `Row => model(C parameters);`.
///
/// A model takes the [`Runtime`] and what it [`Accept`]s for each parameter. A line under `@raw` names a
/// function that is already `extern "C"`, for the few that must not initialize the runtime.
macro_rules! provide {
    (
        $($row:ident => $model:ident$(::<$($generic:ty),*>)?($($parameter:ident: $type:ty),*);)*
        $(@raw { $($raw_row:ident => $raw_function:expr;)* })?
    ) => {
        #[allow(unused_imports, reason = "a file may have only raw functions")]
        pub fn provide(table: &mut $crate::api::Table) {
            use $crate::api::{Function, Status, signature};
            use $crate::cpu::boundary::{Accept, enter};

            let functions = [
                $({
                    unsafe extern "C" fn function($($parameter: $type),*) -> Status {
                        #[allow(unused_unsafe)]
                        // SAFETY: the caller passes what the row describes, which is all that a model assumes.
                        enter(Function::$row, |runtime| unsafe {
                            self::$model$(::<$($generic),*>)?(runtime, $(Accept::accept($parameter)?),*)
                        })
                    }
                    let function: signature::$row = function;
                    (Function::$row, function as usize)
                },)*
                $($({
                    let function: signature::$raw_row = $raw_function;
                    (Function::$raw_row, function as usize)
                },)*)?
            ];
            for (function, address) in functions {
                // SAFETY: each was bound to its row's signature above, and is part of this binary.
                unsafe { table.provide(function, address) };
            }
        }
    };
}

pub(super) use provide;

/// What every call does around its model.
pub fn enter(function: Function, model: impl FnOnce(&'static Runtime) -> Result) -> Status {
    let status = contain(|| model(runtime::admit()?)).err().unwrap_or(Status::SUCCESS);
    let is_error = status != Status::SUCCESS && status != Status::NOT_READY;
    if is_error && function.row().library == Library::Runtime && function != Function::GetLastError {
        LAST_ERROR.set(status);
    }
    status
}

/// Turns a panic into a status, because unwinding into C would abort.
pub fn contain<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Status::UNKNOWN))
}

pub fn take_last_error() -> Status {
    LAST_ERROR.replace(Status::SUCCESS)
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

/// A lock is poisoned only by a panic, which was reported as `unknown` too.
impl<T> From<PoisonError<T>> for Status {
    fn from(_: PoisonError<T>) -> Self {
        Self::UNKNOWN
    }
}

/// A model's view of a C argument. Null outputs and null text are refused before the model runs.
pub trait Accept<C>: Sized {
    /// # Safety
    /// A pointer must be null, or valid for the call.
    unsafe fn accept(argument: C) -> Result<Self>;
}

impl<T> Accept<T> for T {
    unsafe fn accept(argument: T) -> Result<Self> {
        Ok(argument)
    }
}

impl<T> Accept<Out<T>> for &mut T {
    unsafe fn accept(output: Out<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        unsafe { output.0.as_mut() }.ok_or(Status::INVALID_VALUE)
    }
}

/// An output that the caller may leave out.
pub struct Optional<'a, T>(Option<&'a mut T>);

impl<T> Optional<'_, T> {
    pub fn set(self, value: T) {
        if let Some(output) = self.0 {
            *output = value;
        }
    }
}

impl<T> Accept<Out<T>> for Optional<'_, T> {
    unsafe fn accept(output: Out<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        Ok(Self(unsafe { output.0.as_mut() }))
    }
}

impl<T> Accept<In<T>> for &T {
    unsafe fn accept(input: In<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        unsafe { input.0.as_ref() }.ok_or(Status::INVALID_VALUE)
    }
}

impl Accept<*const c_char> for &CStr {
    unsafe fn accept(text: *const c_char) -> Result<Self> {
        require(!text.is_null(), Status::INVALID_VALUE)?;
        // SAFETY: the caller promises a C string.
        Ok(unsafe { CStr::from_ptr(text) })
    }
}
