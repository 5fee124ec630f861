//! Words of memory that streams write and wait for. Each function checks one operation, and queues nothing.

use crate::api::structs::WordOperation;
use crate::api::{Memory, Status};
use crate::cpu::execution::Command;
use crate::cpu::memory::{Awaited, Extent, Origin, Word};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::effects::{Bytes, WordDeed, WordTest};

const MOST_OPERATIONS: usize = 255;

/// CUDA refuses managed memory, and that of a pool.
fn extent(runtime: &Runtime, word: Bytes) -> Result<Extent> {
    let extent = runtime.allocations.known_extent(word.address, word.width)?;
    let is_pooled = extent.allocation.as_ref().is_some_and(|it| matches!(it.origin, Origin::Pooled(..)));
    require(!is_pooled && extent.memory() != Memory::Managed, Status::INVALID_VALUE)?;
    Ok(extent)
}

pub fn write_command(runtime: &Runtime, word: Bytes, value: u64) -> Result<Command> {
    Ok(Command::Store(Word::new(extent(runtime, word)?.writable()?)?, value))
}

pub fn wait_command(
    runtime: &Runtime,
    word: Bytes,
    value: u64,
    condition: u32,
    mask: u64,
) -> Result<Command> {
    let test = WordTest::new(condition, value, mask, word.width).ok_or(Status::INVALID_VALUE)?;
    let word = Word::new(extent(runtime, word)?)?;
    Ok(Command::Await(Awaited { word, test }))
}

pub fn batch_command(runtime: &Runtime, operations: &[WordOperation]) -> Result<Command> {
    require(operations.len() <= MOST_OPERATIONS, Status::INVALID_VALUE)?;
    let command = |operation| match WordDeed::of(operation).ok_or(Status::INVALID_VALUE)? {
        WordDeed::Write { word, value } => write_command(runtime, word, value),
        WordDeed::Wait { word, value, condition } => wait_command(runtime, word, value, condition, u64::MAX),
        WordDeed::Fence => Ok(Command::Mark(None)),
        WordDeed::Flush => Err(Status::NOT_SUPPORTED),
    };
    Ok(Command::Batch(operations.iter().map(command).collect::<Result<_>>()?))
}
