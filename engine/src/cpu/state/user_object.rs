//! A user object, whose destructor runs once the program and its graphs have all let go of it.

use std::sync::{Arc, Weak};

use crate::cpu::execution::{Command, Run};

/// Holds the call of the destructor, and makes it on whichever thread drops this.
pub struct Destructor(pub Command);

impl Drop for Destructor {
    fn drop(&mut self) {
        _ = self.0.run();
    }
}

pub struct UserObjectState {
    pub object: Weak<Destructor>,
    /// The program's own references, while it has any.
    pub held: Option<(Arc<Destructor>, u64)>,
}
