//! The file library, over real file I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::io::ErrorKind;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, Mutex};

use super::allocations::Extent;
use super::boundary::{Result, contain, provide, require};
use super::command::Command;
use super::runtime::{self, Runtime};
use crate::api::Status;
use crate::api::types::{Count, FileDescription, FileError, FileHandle, In, Out, Stream};
use crate::os::c_library::set_errno;
use crate::os::files::AnyAlignment;

provide! {
    @raw {
        FileDriverOpen => open_driver;
        FileDriverClose => close_driver;
        FileHandleRegister => register_file;
        FileHandleDeregister => deregister_file;
        FileBufRegister => register_buffer;
        FileBufDeregister => deregister_buffer;
        FileRead => read;
        FileWrite => write;
        FileReadAsync => queue::<false>;
        FileWriteAsync => queue::<true>;
    }
}

struct Driver {
    /// How many closes it would take. Registering something opens a closed driver.
    opens: u32,
    last_handle: usize,
    files: BTreeMap<usize, Arc<AnyAlignment>>,
    buffers: BTreeSet<usize>,
}

static DRIVER: Mutex<Driver> =
    Mutex::new(Driver { opens: 0, last_handle: 0, files: BTreeMap::new(), buffers: BTreeSet::new() });

/// A read or a write whose arguments have been checked.
#[derive(Clone)]
pub struct Transfer {
    writes: bool,
    file: Arc<AnyAlignment>,
    memory: Extent,
    offset: i64,
}

impl Transfer {
    fn new(
        runtime: &Runtime,
        writes: bool,
        file: FileHandle,
        buffer: *const c_void,
        size: usize,
        [offset, buffer_offset]: [i64; 2],
    ) -> Result<Self> {
        let file = DRIVER.lock()?.files.get(&file.0).cloned().ok_or(Status::FILE_HANDLE_NOT_REGISTERED)?;
        require(offset >= 0 && buffer_offset >= 0, Status::FILE_INVALID_VALUE)?;
        // From the base too, so that a large offset cannot land in another allocation.
        let extent =
            |start, size| runtime.allocations.extent(start, size).or(Err(Status::FILE_INVALID_VALUE));
        extent(buffer, size.saturating_add(buffer_offset as usize))?;
        let memory = extent(buffer.wrapping_byte_add(buffer_offset as usize), size)?;
        Ok(Self { writes, file, memory, offset })
    }

    /// Stops short only at the end of the file.
    fn run(&self) -> Result<usize> {
        let mut moved = 0;
        while moved < self.memory.size {
            let (memory, rest) = (self.memory.pointer().wrapping_add(moved), self.memory.size - moved);
            // SAFETY: an extent keeps its allocation alive, and pageable memory is the word of the caller.
            match unsafe { self.file.transfer(self.writes, memory, rest, self.offset + moved as i64) } {
                Ok(0) => break,
                Ok(count) => moved += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(moved)
    }

    /// # Safety
    /// `result` must be the address of an `isize`.
    pub unsafe fn run_into(&self, result: usize) {
        // SAFETY: the caller promises it.
        unsafe { AtomicIsize::from_ptr(result as *mut isize) }.store(as_count(self.run()).0, Release);
    }
}

fn as_count(result: Result<usize>) -> Count {
    Count(match result {
        Ok(count) => count as isize,
        Err(Status(negated_errno @ ..0)) => {
            set_errno(-negated_errno);
            -1
        }
        Err(Status(code)) => -(code as isize),
    })
}

fn with_error(model: impl FnOnce(&Runtime) -> Result) -> FileError {
    let result = contain(|| model(runtime::admit()?));
    match result.err().unwrap_or(Status::SUCCESS) {
        runtime @ Status(1..5000) => FileError { code: Status::FILE_RUNTIME_ERROR.0, runtime },
        status @ Status(..=-1) => {
            FileError { code: as_count(Err(status)).0 as i32, runtime: Status::SUCCESS }
        }
        Status(code) => FileError { code, runtime: Status::SUCCESS },
    }
}

extern "C" fn open_driver() -> FileError {
    with_error(|_| {
        DRIVER.lock()?.opens += 1;
        Ok(())
    })
}

extern "C" fn close_driver() -> FileError {
    with_error(|_| {
        let mut driver = DRIVER.lock()?;
        driver.opens = driver.opens.checked_sub(1).ok_or(Status::FILE_DRIVER_NOT_INITIALIZED)?;
        if driver.opens == 0 {
            driver.files.clear();
            driver.buffers.clear();
        }
        Ok(())
    })
}

unsafe extern "C" fn register_file(handle: Out<FileHandle>, description: In<FileDescription>) -> FileError {
    with_error(|_| {
        // SAFETY: the caller passes what the row describes.
        let (handle, description) = unsafe { (handle.0.as_mut(), description.0.as_ref()) };
        let (handle, description) = handle.zip(description).ok_or(Status::FILE_INVALID_VALUE)?;
        let descriptor = description.descriptor as i32;
        let file = AnyAlignment::new(descriptor)?.ok_or(Status::FILE_INVALID_TYPE)?;
        let mut driver = DRIVER.lock()?;
        let is_new = driver.files.values().all(|known| known.descriptor != descriptor);
        require(is_new, Status::FILE_HANDLE_ALREADY_REGISTERED)?;
        driver.opens = driver.opens.max(1);
        driver.last_handle += 1;
        *handle = FileHandle(driver.last_handle);
        driver.files.insert(handle.0, Arc::new(file));
        Ok(())
    })
}

/// It has no way to report an error.
extern "C" fn deregister_file(file: FileHandle) {
    with_error(|_| {
        DRIVER.lock()?.files.remove(&file.0);
        Ok(())
    });
}

extern "C" fn register_buffer(buffer: *const c_void, size: usize, flags: i32) -> FileError {
    with_error(|runtime| {
        require(!buffer.is_null() && size > 0 && flags == 0, Status::FILE_INVALID_VALUE)?;
        runtime.allocations.extent(buffer, size).or(Err(Status::FILE_POINTER_RANGE_ERROR))?;
        let mut driver = DRIVER.lock()?;
        driver.opens = driver.opens.max(1);
        require(driver.buffers.insert(buffer as usize), Status::FILE_MEMORY_ALREADY_REGISTERED)
    })
}

extern "C" fn deregister_buffer(buffer: *const c_void) -> FileError {
    with_error(|_| {
        require(DRIVER.lock()?.buffers.remove(&(buffer as usize)), Status::FILE_MEMORY_NOT_REGISTERED)
    })
}

fn transfer(writes: bool, file: FileHandle, buffer: *const c_void, size: usize, offsets: [i64; 2]) -> Count {
    as_count(contain(|| Transfer::new(runtime::admit()?, writes, file, buffer, size, offsets)?.run()))
}

unsafe extern "C" fn read(
    file: FileHandle,
    to: *mut c_void,
    size: usize,
    offset: i64,
    to_offset: i64,
) -> Count {
    transfer(false, file, to, size, [offset, to_offset])
}

unsafe extern "C" fn write(
    file: FileHandle,
    from: *const c_void,
    size: usize,
    offset: i64,
    from_offset: i64,
) -> Count {
    transfer(true, file, from, size, [offset, from_offset])
}

/// Reads its size and offsets now, which the interface allows.
unsafe extern "C" fn queue<const WRITES: bool>(
    file: FileHandle,
    buffer: *mut c_void,
    size: In<usize>,
    offset: In<i64>,
    buffer_offset: In<i64>,
    count: Out<isize>,
    stream: Stream,
) -> FileError {
    with_error(|runtime| {
        // SAFETY: the caller passes what the row describes, and the planner never passes null for these.
        let (size, offsets) = unsafe { (*size.0, [*offset.0, *buffer_offset.0]) };
        let transfer = Transfer::new(runtime, WRITES, file, buffer, size, offsets)?;
        runtime
            .enqueue(&*runtime.queue(stream)?, Command::File { transfer, result: count.0 as usize })
            .map(drop)
    })
}
