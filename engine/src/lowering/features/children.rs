//! The processes that `fork` and `spawn` start.

use crate::expr::Slot;
use crate::lowering::reader::Reader;
use crate::os::Termination;
use crate::program::{Body, Child};
use crate::scope::{Binding, Shared};
use crate::span::{Checked, Diagnostic, Span};
use crate::spec::Node;

#[derive(Default)]
pub struct Children(Vec<Child>);

impl Children {
    pub fn define(&mut self, read: &mut Reader, name: &Node, count: u32) -> Checked<u32> {
        let word = read.word(name, "a name")?;
        let name = word.excerpt();
        if ["main", "self", "parent"].contains(&name.text) {
            return name.fault(format!("`{}` already means a process", name.text)).into();
        }
        let child = self.0.len() as u32;
        read.scope.define(name, |_| false, |_| Ok(Binding::Shared(Shared::Process, child)))?;
        read.scope.doubts.note_process(name.text);
        self.0.push(Child {
            name: read.scope.text(name.text),
            count: if read.scope.is_dead { 0 } else { count },
            body: None,
            parameters: Vec::new(),
            exit: None,
        });
        Ok(child)
    }

    /// What a spawned child runs, and the slots that take its arguments.
    pub fn set_body(&mut self, child: u32, body: Body, parameters: Vec<Slot>) {
        let child = &mut self.0[child as usize];
        (child.body, child.parameters) = (Some(body), parameters);
    }

    /// A child has one expected end, since it is judged as soon as it ends, whether or not a `join` has been reached.
    pub fn expect_exit(&mut self, read: &Reader, child: u32, exit: Termination, join: Span) -> Checked<()> {
        if read.scope.is_dead {
            return Ok(());
        }
        let (first, span) = *self.0[child as usize].exit.get_or_insert((exit, join));
        if first != exit {
            let other = read.sources.location(span);
            let message = format!("this expects {exit}, but the `join` at {other} expects {first}");
            return Diagnostic::new(join, message).into();
        }
        Ok(())
    }

    pub fn finish(self) -> Vec<Child> {
        self.0
    }
}
