//! Hands out a thread's slots.

use crate::api::{Release, StructKind};
use crate::expr::{Slot, Type};
use crate::limits;
use crate::program::{Holds, Variable};
use crate::span::{Checked, Excerpt};

pub struct Frame {
    is_main: bool,
    pub size: u32,
    pub variables: Vec<Variable>,
}

impl Frame {
    pub fn new(is_main: bool) -> Self {
        Self { is_main, size: 0, variables: Vec::new() }
    }

    /// One slot, or an array's. `suffix` tells apart the several that one name may need.
    pub fn allocate(
        &mut self,
        name: Excerpt,
        suffix: &str,
        length: Option<u32>,
        holds: Holds,
    ) -> Checked<Slot> {
        let first = Slot { in_main_frame: self.is_main, index: self.size };
        let Some(size) = self.size.checked_add(length.unwrap_or(1)).filter(|&size| size <= limits::SLOTS)
        else {
            return name
                .fault(format!("this is past the limit of {} values in a thread", limits::SLOTS))
                .into();
        };
        self.size = size;
        self.variables.push(Variable { name: format!("{}{suffix}", name.text), first, length, holds });
        Ok(first)
    }

    /// After an IPC handle comes a slot for the size of its buffer, which travels with it.
    pub fn allocate_struct(&mut self, name: Excerpt, kind: StructKind, release: Release) -> Checked<Slot> {
        let first = self.allocate(name, "", Some(kind.words(release)), Holds::Struct(kind))?;
        if kind.is_ipc_handle() {
            self.allocate(name, "_size", None, Holds::Value(Type::Integer))?;
        }
        Ok(first)
    }
}
