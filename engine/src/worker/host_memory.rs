//! Memory that the runtime allocated and the host can see.
//!
//! A device may be writing it at any time, so it is copied and never borrowed. The planner vouches for the addresses.
#![allow(unsafe_code)]

use std::ptr::copy_nonoverlapping;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

/// Bytes inside a live buffer.
pub struct HostMemory {
    pub address: u64,
    pub bytes: u64,
}

impl HostMemory {
    #[inline]
    pub fn read(&self, offset: u64, into: &mut [u8]) {
        // SAFETY: the bytes are inside the buffer, and a slice of ours cannot overlap that.
        unsafe { copy_nonoverlapping(self.at(offset, into.len()), into.as_mut_ptr(), into.len()) };
    }

    #[inline]
    pub fn write(&self, offset: u64, from: &[u8]) {
        // SAFETY: as in `read`.
        unsafe { copy_nonoverlapping(from.as_ptr(), self.at(offset, from.len()), from.len()) };
    }

    /// The source must be other memory.
    pub fn copy_from(&self, offset: u64, source: &Self) {
        let length = source.bytes as usize;
        // SAFETY: both are inside their buffers, which are apart.
        unsafe { copy_nonoverlapping(source.at(0, length), self.at(offset, length), length) };
    }

    #[inline]
    fn at(&self, offset: u64, length: usize) -> *mut u8 {
        assert!(offset + length as u64 <= self.bytes);
        (self.address + offset) as *mut u8
    }
}

/// Raises the word that a gate's kernels watch. It never falls, so releases may race each other and an abort.
pub fn raise_mapped_word(address: u64, value: u32) {
    // SAFETY: a gate's slot holds an address only while that is the start of a live mapped allocation.
    unsafe { AtomicU32::from_ptr(address as *mut u32) }.fetch_max(value, SeqCst);
}

/// The text at an address that a call has given. At null it is empty.
pub fn text_at(address: u64) -> std::borrow::Cow<'static, str> {
    if address == 0 {
        return "".into();
    }
    // SAFETY: the description says that the runtime gives a C string.
    unsafe { std::ffi::CStr::from_ptr(address as *const _) }.to_string_lossy()
}

/// One of the words at an address that a call has given.
pub fn word_at(address: u64, index: u64) -> u64 {
    // SAFETY: the planner reads no more of them than the description says that there are.
    unsafe { (address as *const u64).add(index as usize).read() }
}
