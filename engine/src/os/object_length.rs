//! Where a shared object's bytes end, which only its headers tell. Each system reads its own format.

use std::io;

use super::system::code::{SIGNATURE, length};

/// The shared object at an address.
///
/// # Safety
/// `start` must point at a whole shared object, or at other bytes that end with a NUL.
pub unsafe fn shared_object_at<'a>(start: *const u8) -> Option<&'a [u8]> {
    // SAFETY: a NUL ends the comparison, and past the signature the caller promises the whole object.
    unsafe {
        SIGNATURE.iter().enumerate().all(|(index, byte)| *start.add(index) == *byte).then_some(())?;
        let length = length(|offset, size| Some(std::slice::from_raw_parts(start.add(offset), size)))?;
        Some(std::slice::from_raw_parts(start, length))
    }
}

/// A loader may crash on a file that is cut short.
pub(super) fn check_whole(bytes: &[u8]) -> io::Result<()> {
    match length(|offset, size| bytes.get(offset..offset.checked_add(size)?)) {
        Some(length) if length <= bytes.len() => Ok(()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
