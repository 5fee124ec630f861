//! Calls a function whose signature is known only at run time.

use libffi::middle::{Cif, CodePtr, Type};

pub struct DynamicFunction {
    interface: Cif,
    code: CodePtr,
}

// SAFETY: libffi only reads an interface once it is prepared, and the code is an address.
unsafe impl Sync for DynamicFunction {}
// SAFETY: nothing in it belongs to a thread.
unsafe impl Send for DynamicFunction {}

impl DynamicFunction {
    pub fn new(address: usize, parameters: Vec<Type>, result: Type) -> Self {
        Self { interface: Cif::new(parameters, result), code: CodePtr(address as *mut _) }
    }

    /// # Safety
    /// The function must have this signature. `arguments` must be the address of an array with the address of each,
    /// which libffi may overwrite, and `result` that of room for the result, rounded up to whole words.
    pub unsafe fn call(&self, arguments: u64, result: u64) {
        // SAFETY: the caller promises all that libffi assumes.
        unsafe {
            let code = Some(*self.code.as_fun());
            libffi::raw::ffi_call(self.interface.as_raw_ptr(), code, result as *mut _, arguments as *mut _);
        }
    }
}
