//! Functions that can stop midway and go on later, each on a stack of its own.

use std::io;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};

pub struct Stack(DefaultStack);

impl Stack {
    pub fn new(bytes: usize) -> io::Result<Self> {
        DefaultStack::new(bytes).map(Self)
    }
}

/// How a fiber stops with a `Stop`, until it is resumed with a `Resume`.
pub type Yielder<Resume, Stop> = corosensei::Yielder<Resume, Stop>;

pub struct Fiber<Resume, Stop>(Coroutine<Resume, Stop, (), DefaultStack>);

impl<Resume: 'static, Stop: 'static> Fiber<Resume, Stop> {
    /// `body` starts at the first resume, and must not unwind.
    pub fn new(stack: Stack, body: impl FnOnce(&Yielder<Resume, Stop>) + 'static) -> Self {
        Self(Coroutine::with_stack(stack.0, |yielder, _| body(yielder)))
    }

    /// Nothing once the body has returned.
    pub fn resume(&mut self, value: Resume) -> Option<Stop> {
        match self.0.resume(value) {
            CoroutineResult::Yield(stop) => Some(stop),
            CoroutineResult::Return(()) => None,
        }
    }

    /// The body must have returned.
    pub fn into_stack(self) -> Stack {
        Stack(self.0.into_stack())
    }

    /// Frees a fiber that has stopped midway.
    ///
    /// # Safety
    /// Nothing on its stack may need to be dropped, or be pointed to from outside.
    pub unsafe fn abandon(mut self) {
        // SAFETY: the caller promises it.
        unsafe { self.0.force_reset() };
    }
}
