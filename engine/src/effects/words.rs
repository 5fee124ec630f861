//! The words that a `does` line may use besides numbers and its function's parameters.

use super::effect::{Dimensions, Form, Work};
use crate::api::Memory;
use crate::api::types::Pool;

pub fn synchronous() -> Form {
    Form::Synchronous
}

pub fn asynchronous() -> Form {
    Form::Asynchronous
}

pub fn current_device() -> Work {
    Work::Device
}

/// That of the stream's device.
pub fn current_pool() -> Option<Pool> {
    None
}

pub fn device_memory() -> &'static [Memory] {
    &[Memory::Device, Memory::Managed]
}

pub fn pinned_memory() -> &'static [Memory] {
    &[Memory::Pinned]
}

pub fn pageable_memory() -> &'static [Memory] {
    &[Memory::Pageable]
}

pub fn dimensions(x: u32, y: u32, z: u32) -> Dimensions {
    Dimensions::Given([x, y, z])
}
