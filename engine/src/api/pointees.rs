//! The memory that a call's arguments point at.

use super::abi::Argument;

#[derive(Clone, Copy)]
pub struct Pointees<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    ThisProcess,
    Copied(&'a [u8]),
}

impl<'a> Pointees<'a> {
    /// Nothing can be read.
    pub const UNKNOWN: Self = Self::copied(&[]);
    /// The address that a copy gives to its first byte. No buffer lies there.
    pub const COPY_START: u64 = 1 << 62;

    /// As a recording has them.
    pub const fn copied(bytes: &'a [u8]) -> Self {
        Self(Source::Copied(bytes))
    }

    /// # Safety
    /// Each address that is read must be null, or have a value of that type behind it.
    pub unsafe fn of_this_process() -> Self {
        Self(Source::ThisProcess)
    }

    /// Nothing for null, or for what a recording lacks.
    pub fn read<T: Argument>(self, address: u64) -> Option<T> {
        let start = match self.0 {
            Source::ThisProcess => Some(address as *const T).filter(|start| !start.is_null())?,
            Source::Copied(bytes) => {
                let offset = address.checked_sub(Self::COPY_START)? as usize;
                bytes.get(offset..)?.get(..size_of::<T>())?.as_ptr().cast()
            }
        };
        // SAFETY: the bytes are there, and a described type is made of numbers, so any bits are a value of it.
        Some(unsafe { start.read_unaligned() })
    }

    pub fn read_list<T: Argument>(self, address: u64, count: usize) -> Option<Vec<T>> {
        (0..count)
            .map(|index| self.read(address.checked_add(index.checked_mul(size_of::<T>())? as u64)?))
            .collect()
    }
}
