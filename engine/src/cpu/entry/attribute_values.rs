//! The value behind a `void*`, whose type an attribute gives. No more bytes than that type's may be touched.

use crate::api::constants::Enumeration;
use crate::api::{Release, Status};
use crate::cpu::result::{Result, require};

/// CUDA's name for one of an enum's members.
pub fn name(attributes: &Enumeration, attribute: i32) -> Result<&'static str> {
    let member = attributes.member_with(attribute as u64, Release::CPU);
    Ok(member.and_then(|member| member.on(Release::CPU)).ok_or(Status::INVALID_VALUE)?.name)
}

fn width(attributes: &Enumeration, attribute: i32) -> usize {
    let bytes = attributes.held_by(Some(attribute as u64), Release::CPU).size(Release::CPU) as usize;
    bytes.min(size_of::<usize>())
}

/// # Safety
/// The address must be null, or that of the attribute's type.
pub unsafe fn write(attributes: &Enumeration, attribute: i32, address: usize, value: usize) -> Result {
    require(address != 0, Status::INVALID_VALUE)?;
    // SAFETY: the caller promises that many bytes.
    unsafe { (address as *mut u8).copy_from(value.to_le_bytes().as_ptr(), width(attributes, attribute)) };
    Ok(())
}

/// # Safety
/// As for [`write`].
pub unsafe fn read(attributes: &Enumeration, attribute: i32, address: usize) -> Result<usize> {
    require(address != 0, Status::INVALID_VALUE)?;
    let mut bytes = [0; size_of::<usize>()];
    // SAFETY: the caller promises that many bytes.
    unsafe { bytes.as_mut_ptr().copy_from(address as *const u8, width(attributes, attribute)) };
    Ok(usize::from_le_bytes(bytes))
}
