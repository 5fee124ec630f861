//! Between 64-bit words, which is how the engine holds every argument, and C's calling convention.

use super::results::{CResult, Returned};
use super::types::FromWord;

/// The most arguments that a described function takes.
pub const MAX_ARGUMENTS: usize = 14;

/// A call's arguments. The word of a struct that is passed by value is its address.
pub type Words = [u64; MAX_ARGUMENTS];

pub trait Argument: Sized {
    /// # Safety
    /// For a struct, the word must be the address of one.
    unsafe fn load(word: u64) -> Self;

    fn word(&self) -> u64;
}

impl<T: FromWord> Argument for T {
    unsafe fn load(word: u64) -> Self {
        Self::from_word(word)
    }

    fn word(&self) -> u64 {
        self.to_word()
    }
}

/// Stands in for a library: it takes every call as words.
pub trait Implementation {
    /// # Safety
    /// The words must be what the description of the function with this index says.
    unsafe fn call(function: usize, words: &Words) -> Returned;
}

/// The tuple of a function's parameter types.
pub trait Parameters: Sized {
    /// # Safety
    /// As for [`Argument::load`].
    unsafe fn load(words: &Words) -> Self;

    /// # Safety
    /// `address` must be that of a function with this signature, and the words what it takes.
    unsafe fn call<Result: CResult>(address: usize, words: &Words) -> Returned;

    /// The address of a C function with this signature, which hands its arguments to the implementation.
    fn entry_point<I: Implementation, Result: CResult, const FUNCTION: usize>() -> usize;
}

macro_rules! tuples {
    () => {
        tuples!(@one);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($name:ident)*) => {
        #[allow(non_snake_case, unused_unsafe, clippy::unused_unit)]
        impl<$($name: Argument),*> Parameters for ($($name,)*) {
            #[inline(always)]
            unsafe fn load(&[$($name,)* ..]: &Words) -> Self {
                // SAFETY: the caller's promise is the same.
                unsafe { ($($name::load($name),)*) }
            }

            unsafe fn call<Result: CResult>(address: usize, words: &Words) -> Returned {
                // SAFETY: the caller promises the signature and the arguments.
                unsafe {
                    let function = std::mem::transmute::<usize, unsafe extern "C" fn($($name),*) -> Result>(address);
                    let ($($name,)*) = Self::load(words);
                    function($($name),*).read()
                }
            }

            fn entry_point<I: Implementation, Result: CResult, const FUNCTION: usize>() -> usize {
                unsafe extern "C" fn enter<I: Implementation, Result: CResult, const FUNCTION: usize, $($name: Argument),*>(
                    $($name: $name),*
                ) -> Result {
                    let (given, mut words): (&[u64], _) = (&[$($name.word()),*], [0; MAX_ARGUMENTS]);
                    words[..given.len()].copy_from_slice(given);
                    // SAFETY: a C caller passes what the function takes.
                    Result::give(unsafe { I::call(FUNCTION, &words) })
                }
                enter::<I, Result, FUNCTION, $($name),*> as *const () as usize
            }
        }
    };
}

tuples!(A B C D E F G H J K L M N P);
