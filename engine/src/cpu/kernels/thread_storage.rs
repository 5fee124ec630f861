//! Holds the thread-local variables of kernels on Windows, where the compiler reaches each by a call.
//!
//! Its own support takes one of the process's 1,088 TLS slots for each DLL, and never gives it back.
//! A kernel's variables need to last only for a launch, so here all of a stream's images share the same blocks.

use std::cell::RefCell;

/// `scenario_runner_thread_storage` in `prelude/dll.h`.
pub type Locate = extern "C" fn(number: usize, size: usize, alignment: usize) -> *mut u8;

thread_local! {
    static BLOCKS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// A block moves only when it grows, and so only at a launch's first use of it.
pub extern "C" fn locate(number: usize, size: usize, alignment: usize) -> *mut u8 {
    BLOCKS.with_borrow_mut(|blocks| {
        if blocks.len() <= number {
            blocks.resize_with(number + 1, Vec::new);
        }
        let block = &mut blocks[number];
        if block.len() < size + alignment {
            *block = vec![0; size + alignment];
        }
        block.as_mut_ptr().map_addr(|address| address.next_multiple_of(alignment))
    })
}
