//! The places in which processes leave IPC handles for each other.

use crate::limits;
use crate::lowering::reader::Reader;
use crate::program::IpcName;
use crate::scope::{Binding, Shared};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

#[derive(Default)]
pub struct IpcHandles(Vec<IpcName>);

impl IpcHandles {
    /// With a `count`, it is an array.
    pub fn declare(&mut self, read: &mut Reader, name: Excerpt, count: Option<&Node>) -> Checked<()> {
        let first = IpcName::places_of(&self.0);
        let length = count.map(|node| read.count(node, limits::IPC_HANDLES, "IPC handles")).transpose()?;
        if first + length.unwrap_or(1) > limits::IPC_HANDLES {
            return name
                .fault(format!("this is past the limit of {} IPC handles", limits::IPC_HANDLES))
                .into();
        }
        read.scope.declare(name, Binding::Shared(Shared::IpcHandle, self.0.len() as u32))?;
        self.0.push(IpcName { name: name.text.to_owned(), length, first });
        Ok(())
    }

    /// Nothing unless it is an array.
    pub fn length(&self, name: u32) -> Option<u32> {
        self.0[name as usize].length
    }

    pub fn finish(self) -> Vec<IpcName> {
        self.0
    }
}
