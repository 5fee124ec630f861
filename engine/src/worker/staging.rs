//! The memory that a call's arguments point at, laid out as C has it on a little-endian machine.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use std::sync::atomic::Ordering::Relaxed;

use super::callbacks::{CallbackStep, Ticket};
use super::host_memory::HostMemory;
use super::operand::{Block, Content, Operand, Staged};
use super::thread::{Outcome, Thread};
use super::{data, files, foreign};
use crate::api::MAX_ARGUMENTS;
use crate::expr::{Environment, Expr, Place};
use crate::limits::KERNEL_ARGUMENTS;

const WORD: usize = size_of::<u64>();

/// What a thread's current call points at. Its texts and blocks grow to fit the largest.
pub struct Staging {
    /// One for each position.
    outputs: [Cell<u64>; MAX_ARGUMENTS],
    /// The same.
    blocks: RefCell<[Vec<u128>; MAX_ARGUMENTS]>,
    texts: RefCell<Vec<String>>,
    kernel_arguments: [Cell<u64>; kernel_argument_words(KERNEL_ARGUMENTS)],
    callback: Cell<Option<Ticket>>,
    /// The address of a word that is never changed or freed, for each value that has needed one.
    lasting: RefCell<BTreeMap<u64, u64>>,
}

impl Staging {
    pub fn new() -> Self {
        Self {
            outputs: Default::default(),
            blocks: RefCell::default(),
            texts: RefCell::default(),
            kernel_arguments: [const { Cell::new(0) }; _],
            callback: Cell::default(),
            lasting: RefCell::default(),
        }
    }

    /// Without its NUL.
    pub fn first_text(&self) -> String {
        self.texts.borrow().first().map_or("", |text| text.trim_end_matches('\0')).to_owned()
    }

    /// What the call wrote there.
    pub fn output(&self, position: usize) -> u64 {
        self.outputs[position].get()
    }

    /// What the call has left in the block at this position, each with the place that takes it.
    pub fn saved<'a>(
        &self,
        position: usize,
        block: &'a Block,
    ) -> impl Iterator<Item = (&'static Place, u64)> + use<'a> {
        let memory =
            HostMemory { address: self.blocks.borrow()[position].as_ptr() as u64, bytes: block.bytes as u64 };
        block.saves.iter().map(move |&(offset, scalar, place)| {
            let mut bytes = [0; WORD];
            memory.read(offset as u64, &mut bytes[..scalar.bytes()]);
            (place, scalar.decode(u64::from_le_bytes(bytes)))
        })
    }

    /// What the call has left in the block at this position.
    pub fn block(&self, position: usize) -> Vec<u8> {
        self.blocks.borrow()[position].iter().flat_map(|part| part.to_le_bytes()).collect()
    }

    /// Of the callback that the call was given, if any.
    pub fn take_ticket(&self) -> Option<Ticket> {
        self.callback.take()
    }

    /// Gives the argument's word, and puts what that points at in place.
    #[inline(always)]
    pub fn stage(
        &self,
        thread: &Thread,
        position: usize,
        argument: &Staged,
        issue: &dyn Fn(&'static CallbackStep) -> Ticket,
    ) -> Outcome<u64> {
        match argument {
            Staged::Value(value) => thread.evaluate(value),
            Staged::Output(first) => {
                let word = &self.outputs[position];
                word.set(thread.evaluate(first)?);
                Ok(word.as_ptr() as u64)
            }
            Staged::Text(number, template) | Staged::Path(number, template) => {
                let mut texts = self.texts.borrow_mut();
                if texts.len() <= *number {
                    texts.resize(number + 1, String::new());
                }
                let text = &mut texts[*number];
                thread.render_for_c(template, text)?;
                if let Staged::Path(..) = argument {
                    files::check_path(thread, text)?;
                }
                text.push('\0');
                Ok(text.as_ptr() as u64)
            }
            Staged::Lasting(value) => {
                let leak = |value: &u64| Box::into_raw(Box::new(*value)) as u64;
                Ok(*self.lasting.borrow_mut().entry(thread.evaluate(value)?).or_insert_with_key(leak))
            }
            Staged::LateOutput(place) => {
                thread.store(place, 0)?;
                thread.lend(place)
            }
            Staged::Held(first, zeroed) => {
                (0..*zeroed).for_each(|index| thread.word(first.after(index)).store(0, Relaxed));
                Ok(thread.address_of_array(*first))
            }
            Staged::Block(block) => self.fill(thread, position, block, issue),
            Staged::KernelArguments(values) => {
                lay_out_kernel_arguments(&self.kernel_arguments, values, |value| thread.evaluate(value))
            }
            Staged::Callback(step) => {
                let ticket = issue(step);
                self.callback.set(Some(ticket));
                Ok(foreign::data_of(ticket))
            }
            Staged::Unreadable(reason) => Err(thread.stop(reason.kind, reason.message.clone())),
        }
    }

    #[inline(never)]
    fn fill(
        &self,
        thread: &Thread,
        position: usize,
        block: &Block,
        issue: &dyn Fn(&'static CallbackStep) -> Ticket,
    ) -> Outcome<u64> {
        let room = &mut self.blocks.borrow_mut()[position];
        room.clear();
        room.resize(block.bytes.div_ceil(size_of::<u128>()), 0);
        let memory = HostMemory { address: room.as_mut_ptr() as u64, bytes: block.bytes as u64 };
        write_block(thread, block, &memory, memory.address, &|value| {
            self.stage(thread, position, value, issue)
        })?;
        Ok(memory.address)
    }
}

/// Into zeroed memory. `start` is the address that the block's pointers take it to have.
pub fn write_block(
    thread: &Thread,
    block: &Block,
    memory: &HostMemory,
    start: u64,
    stage: &dyn Fn(&Staged) -> Outcome<u64>,
) -> Outcome {
    for (offset, content) in &block.contents {
        let write = |after: usize, word: u64, bytes: usize| {
            memory.write((offset + after) as u64, &word.to_le_bytes()[..bytes])
        };
        match content {
            Content::Word(bytes, Operand::Known(word)) => write(0, *word, *bytes),
            Content::Word(bytes, Operand::Loaded { slot, offset }) => {
                write(0, thread.load(*slot).wrapping_add(*offset), *bytes)
            }
            Content::Word(bytes, Operand::Staged(value)) => write(0, stage(value)?, *bytes),
            Content::Address(target) => write(0, start + *target as u64, WORD),
            Content::Held(first, bytes) => {
                for (index, done) in (0..).zip((0..*bytes as usize).step_by(WORD)) {
                    write(done, thread.load(first.after(index)), WORD.min(*bytes as usize - done));
                }
            }
            Content::Constant(bytes) => memory.write(*offset as u64, bytes),
            Content::Bytes(region) => memory.copy_from(*offset as u64, &data::locate(thread, region)?),
        }
    }
    Ok(())
}

pub const fn kernel_argument_words(count: usize) -> usize {
    2 * count + 1
}

/// Gives the address of a pointer to each value. A null follows the pointers, and the values follow that.
#[inline]
pub fn lay_out_kernel_arguments<E>(
    words: &[Cell<u64>],
    values: &[Expr],
    evaluate: impl Fn(&Expr) -> Result<u64, E>,
) -> Result<u64, E> {
    let (pointers, cells) = words[..kernel_argument_words(values.len())].split_at(values.len() + 1);
    for ((pointer, cell), value) in pointers.iter().zip(cells).zip(values) {
        cell.set(evaluate(value)?);
        pointer.set(cell.as_ptr() as u64);
    }
    pointers[values.len()].set(0);
    Ok(pointers.as_ptr() as u64)
}
