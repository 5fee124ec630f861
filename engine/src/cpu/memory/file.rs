//! Moving bytes between a file and memory.

use std::io::ErrorKind;
use std::sync::Arc;

use super::allocation::Extent;
use crate::api::Status;
use crate::cpu::result::Result;
use crate::os::files::AnyAlignment;

/// A read or a write whose arguments have been checked.
#[derive(Clone)]
pub struct Transfer {
    pub writes: bool,
    pub file: Arc<AnyAlignment>,
    pub memory: Extent,
    pub offset: i64,
}

impl Transfer {
    /// Stops short only at the end of the file.
    pub fn run(&self) -> Result<usize> {
        let _lease = self.memory.lease().ok_or(Status::INVALID_VALUE)?;
        let mut moved = 0;
        while moved < self.memory.size {
            let (memory, rest) = (self.memory.pointer().wrapping_add(moved), self.memory.size - moved);
            // SAFETY: the lease keeps its pages, and pageable memory is the word of the caller.
            match unsafe { self.file.transfer(self.writes, memory, rest, self.offset + moved as i64) } {
                Ok(0) => break,
                Ok(count) => moved += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(moved)
    }
}
