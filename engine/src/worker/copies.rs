//! A call's arguments and outputs for a recording, with copies of the structs and lists that they point at.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::call::PreparedCall;
use super::host_memory::HostMemory;
use super::layout::Layout;
use super::operand::{Operand, Staged};
use super::staging::{Staging, write_block};
use super::thread::{Outcome, Thread};
use crate::api::Pointees;
use crate::expr::{Environment, Slot};
use crate::program::{Argument, Call};

#[derive(Default)]
pub struct Copies(Vec<u8>);

impl Copies {
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// A word for each, and then one for each number and pointer that its kernel is given.
    pub fn arguments(&mut self, thread: &Thread, call: &'static Call) -> Outcome<Vec<u64>> {
        let mut words = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            words.push(match self.held(thread, call, position) {
                Some(word) => word,
                None => self.argument(thread, argument.unwrapped())?,
            });
        }
        for (_, value) in call.kernel_words() {
            words.push(thread.evaluate(value)?);
        }
        Ok(words)
    }

    /// A word for each argument. An output that is a struct or a list has the address of its copy.
    pub fn outputs(&mut self, thread: &Thread, staging: &Staging, prepared: &PreparedCall) -> Vec<u64> {
        let output = |position| {
            let is_saved_from = |(at, staged): &(usize, Staged)| {
                *at == position && matches!(staged, Staged::Block(block) if !block.saves.is_empty())
            };
            let block = |copies: &mut Self| {
                prepared.staged.iter().any(is_saved_from).then(|| copies.add(staging.block(position)))
            };
            let word =
                prepared.written(staging, position).or_else(|| self.held(thread, prepared.call, position));
            word.or_else(|| block(self)).unwrap_or_default()
        };
        (0..prepared.call.arguments.len()).map(output).collect()
    }

    /// What has no meaning outside this process, such as a host function, is zero.
    fn argument(&mut self, thread: &Thread, argument: &'static Argument) -> Outcome<u64> {
        let mut plain = |inner: &'static Argument| match inner {
            Argument::Constant(word) | Argument::Named(word, _) => Operand::Known(*word),
            Argument::Slot(slot) => Operand::Known(thread.load(*slot)),
            Argument::Value(value) | Argument::Lasting(value) => Operand::Staged(Staged::Value(value)),
            &Argument::Elements(it) if !it.is_output => {
                Operand::Known(self.add_slots(thread, it.first, it.length))
            }
            _ => Operand::Known(0),
        };
        let evaluate =
            |staged: &Staged| if let Staged::Value(value) = staged { thread.evaluate(value) } else { Ok(0) };
        let Some(block) = Layout::new(thread.program().backend.vendor(), &mut plain).of_argument(argument)
        else {
            return match plain(argument) {
                Operand::Staged(staged) => evaluate(&staged),
                Operand::Known(word) | Operand::Loaded { offset: word, .. } => Ok(word),
            };
        };
        let mut bytes = vec![0; block.bytes];
        let memory = HostMemory { address: bytes.as_mut_ptr() as u64, bytes: block.bytes as u64 };
        write_block(thread, &block, &memory, self.next_address(), &evaluate)?;
        Ok(self.add(bytes))
    }

    /// The word for a struct in a variable, if that is what the argument is. An IPC handle's is a hash of it.
    fn held(&mut self, thread: &Thread, call: &Call, position: usize) -> Option<u64> {
        let Argument::Held(first) = call.arguments[position] else { return None };
        let parameter = call.function()?.description().parameters[position].kind;
        let kind = parameter.inner().unwrap_or(parameter).as_struct()?;
        let words = kind.words(thread.program().release());
        if !kind.is_ipc_handle() {
            return Some(self.add_slots(thread, first, words));
        }
        let mut hasher = DefaultHasher::new();
        (0..words).for_each(|index| thread.load(first.after(index)).hash(&mut hasher));
        Some(hasher.finish())
    }

    fn add_slots(&mut self, thread: &Thread, first: Slot, count: u32) -> u64 {
        self.add((0..count).flat_map(|index| thread.load(first.after(index)).to_le_bytes()))
    }

    fn add(&mut self, bytes: impl IntoIterator<Item = u8>) -> u64 {
        let address = self.next_address();
        self.0.extend(bytes);
        address
    }

    fn next_address(&self) -> u64 {
        Pointees::COPY_START + self.0.len() as u64
    }
}
