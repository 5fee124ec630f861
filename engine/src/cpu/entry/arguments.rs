//! A model's view of C's pointers. Null is refused before the model runs, unless the model takes an `Option`.

use std::ffi::{CStr, c_char};

use crate::api::types::{In, List, Out, Text};
use crate::api::{Argument, Pointees, Status};
use crate::cpu::result::{Result, require};
use crate::effects::Output;

/// # Safety
/// The list must be null, or have that many items.
pub unsafe fn items<T: Argument>(list: List<T>, count: usize) -> Result<Vec<T>> {
    // SAFETY: the caller promises it.
    unsafe { Pointees::of_this_process() }.read_list(list.0 as u64, count).ok_or(Status::INVALID_VALUE)
}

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

impl<T> Accept<Out<T>> for Option<&mut T> {
    unsafe fn accept(output: Out<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        Ok(unsafe { (output.0 as *mut T).as_mut() })
    }
}

impl<T> Accept<Out<T>> for &mut T {
    unsafe fn accept(output: Out<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        unsafe { (output.0 as *mut T).as_mut() }.ok_or(Status::INVALID_VALUE)
    }
}

/// An effect's output is that of the type which its kind of effect makes.
impl<T> Accept<Output> for &mut T {
    unsafe fn accept(output: Output) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        unsafe { (output.address as *mut T).as_mut() }.ok_or(Status::INVALID_VALUE)
    }
}

impl<T> Accept<In<T>> for Option<&T> {
    unsafe fn accept(input: In<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        Ok(unsafe { (input.0 as *const T).as_ref() })
    }
}

impl<T> Accept<In<T>> for &T {
    unsafe fn accept(input: In<T>) -> Result<Self> {
        // SAFETY: the caller promises that it is null or valid.
        unsafe { (input.0 as *const T).as_ref() }.ok_or(Status::INVALID_VALUE)
    }
}

impl Accept<Text> for &CStr {
    unsafe fn accept(text: Text) -> Result<Self> {
        require(text.0 != 0, Status::INVALID_VALUE)?;
        // SAFETY: the caller promises a C string.
        Ok(unsafe { CStr::from_ptr(text.0 as *const c_char) })
    }
}
