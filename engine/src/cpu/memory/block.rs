//! The rows that a copy or a fill touches. Those that have been freed meanwhile are left alone.

use super::allocation::Extent;
use crate::effects::Bytes;

#[derive(Clone)]
pub struct Block {
    /// It covers all the rows.
    pub extent: Extent,
    pub bytes: Bytes,
}

impl Block {
    /// # Safety
    /// Each of `rows` must be the address of as many bytes as a row of this has. If this is pageable, it must be there.
    pub unsafe fn copy_from(&self, rows: impl Iterator<Item = usize>) {
        let Some(_lease) = self.extent.lease() else { return };
        for (to, from) in self.bytes.rows().zip(rows) {
            // SAFETY: the lease keeps its pages, and the caller promises the rest.
            unsafe { (to as *mut u8).copy_from(from as *const u8, self.bytes.width) }
        }
    }

    /// Stores the value's first bytes in each element.
    ///
    /// # Safety
    /// If this is pageable, it must be there.
    pub unsafe fn fill(&self, value: u32) {
        let Some(_lease) = self.extent.lease() else { return };
        let element = &value.to_le_bytes()[..self.bytes.element];
        for row in self.bytes.rows().map(|row| row as *mut u8) {
            // SAFETY: the lease keeps its pages, and a row is made of whole elements.
            unsafe {
                if let [byte] = *element {
                    row.write_bytes(byte, self.bytes.width);
                    continue;
                }
                for offset in (0..self.bytes.width).step_by(element.len()) {
                    row.add(offset).copy_from(element.as_ptr(), element.len());
                }
            }
        }
    }
}
