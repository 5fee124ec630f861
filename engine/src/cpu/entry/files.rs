//! The file library, over real file I/O.

use crate::api::Status;
use crate::api::structs::FileDescription;
use crate::api::types::{FileHandle, Out, Stream};
use crate::cpu::execution::Command;
use crate::cpu::memory::Transfer;
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use crate::cpu::state::file_driver::DRIVER;
use crate::os::files::AnyAlignment;

pub fn open_driver(_: &Runtime) -> Result {
    DRIVER.lock()?.open();
    Ok(())
}

pub fn close_driver(_: &Runtime) -> Result {
    DRIVER.lock()?.close()
}

pub fn register_file(
    _: &Runtime,
    handle: Option<&mut FileHandle>,
    description: Option<&FileDescription>,
) -> Result {
    let (handle, description) = handle.zip(description).ok_or(Status::FILE_INVALID_VALUE)?;
    // SAFETY: any bits are an `int`.
    let file = AnyAlignment::new(unsafe { description.handle.fd })?.ok_or(Status::FILE_INVALID_TYPE)?;
    *handle = DRIVER.lock()?.register_file(file)?;
    Ok(())
}

pub fn register_buffer(runtime: &Runtime, buffer: usize, size: usize, flags: i32) -> Result {
    require(buffer != 0 && size > 0 && flags == 0, Status::FILE_INVALID_VALUE)?;
    runtime.allocations.extent(buffer, size).or(Err(Status::FILE_POINTER_RANGE_ERROR))?;
    DRIVER.lock()?.register_buffer(buffer)
}

pub fn deregister_buffer(_: &Runtime, buffer: usize) -> Result {
    DRIVER.lock()?.deregister_buffer(buffer)
}

/// A read, once its arguments have been checked.
fn checked(
    runtime: &Runtime,
    file: FileHandle,
    buffer: usize,
    size: usize,
    [offset, buffer_offset]: [i64; 2],
) -> Result<Transfer> {
    let file = DRIVER.lock()?.file(file)?;
    require(offset >= 0 && buffer_offset >= 0, Status::FILE_INVALID_VALUE)?;
    // From the base too, so that a large offset cannot land in another allocation.
    let extent = |start, size| runtime.allocations.extent(start, size).or(Err(Status::FILE_INVALID_VALUE));
    extent(buffer, size.saturating_add(buffer_offset as usize))?;
    let memory = extent(buffer.wrapping_add(buffer_offset as usize), size)?;
    Ok(Transfer { writes: false, file, memory, offset })
}

pub fn read(
    runtime: &Runtime,
    file: FileHandle,
    to: usize,
    size: usize,
    offset: i64,
    to_offset: i64,
) -> Result<usize> {
    checked(runtime, file, to, size, [offset, to_offset])?.run()
}

pub fn write(
    runtime: &Runtime,
    file: FileHandle,
    from: usize,
    size: usize,
    offset: i64,
    from_offset: i64,
) -> Result<usize> {
    Transfer { writes: true, ..checked(runtime, file, from, size, [offset, from_offset])? }.run()
}

/// Reads its size and offsets now, which the interface allows.
#[expect(clippy::too_many_arguments, reason = "they are the C function's")]
pub fn queue<const WRITES: bool>(
    runtime: &Runtime,
    file: FileHandle,
    buffer: usize,
    &size: &usize,
    &offset: &i64,
    &buffer_offset: &i64,
    count: Out<i64>,
    stream: Stream,
) -> Result {
    require(count.0 != 0, Status::INVALID_VALUE)?;
    let transfer =
        Transfer { writes: WRITES, ..checked(runtime, file, buffer, size, [offset, buffer_offset])? };
    runtime.give(stream, Command::File { transfer, result: count.0 })
}
