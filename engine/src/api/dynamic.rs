//! Calls a function whose signature is known only at run time.

use libffi::middle::{Cif, CodePtr, Type};

use super::abi::Words;
use super::results::{Returned, Returns};

pub struct DynamicFunction {
    interface: Cif,
    code: CodePtr,
    returns: Returns,
}

impl DynamicFunction {
    /// `result` is the type of a plain value that it returns.
    pub fn new(address: usize, parameters: Vec<Type>, returns: Returns, result: Option<Type>) -> Self {
        let result = result.unwrap_or_else(|| match returns {
            Returns::Status | Returns::Errno | Returns::Depth | Returns::Number => Type::i32(),
            Returns::Count | Returns::Handle(_) | Returns::Text => Type::isize(),
            Returns::Struct(_) => unreachable!("a `call` step states the fields of its result"),
            Returns::FileError => Type::structure([Type::i32(), Type::i32()]),
            Returns::Void => Type::void(),
        });
        Self { interface: Cif::new(parameters, result), code: CodePtr(address as *mut _), returns }
    }

    /// The first word is the address of an array with the address of each argument, which libffi may overwrite. The
    /// second is how far after that there is room for the result, in whole words and at least one.
    ///
    /// # Safety
    /// `this` must be the address of one whose function has that signature, and the words as described.
    pub(super) unsafe fn call(this: usize, &[arguments, to_result, ..]: &Words) -> Returned {
        let result = (arguments + to_result) as *mut u64;
        // SAFETY: the caller promises all that libffi assumes. It only reads an interface once that is prepared.
        unsafe {
            let Self { interface, code, returns } = &*(this as *const Self);
            libffi::raw::ffi_call(
                interface.as_raw_ptr(),
                Some(*code.as_fun()),
                result.cast(),
                arguments as *mut _,
            );
            returns.read(result.read())
        }
    }
}
