//! The file descriptors through which processes share physical memory and pools.

use std::io::ErrorKind;

use crate::api::constants::handle_type;
use crate::api::{Backend, Status};
use crate::cpu::result::{Result, out_of_memory, require, unmodelled};
use crate::os::LabelledFile;

const NONE: i32 = handle_type::NONE.value(Backend::Cpu) as i32;
/// Only CUDA has a name for it.
const FABRIC: i32 = 8;
const DESCRIPTOR: i32 = handle_type::FILE_DESCRIPTOR.value(Backend::Cpu) as i32;

#[derive(Clone, Copy)]
pub enum Shared {
    Memory,
    Pool,
}

impl Shared {
    /// A file's label goes on with the index of the device.
    fn label(self) -> &'static str {
        match self {
            Self::Memory => "memory of cpu device ",
            Self::Pool => "pool of cpu device ",
        }
    }
}

/// The file for something new, if the kinds of handle that it is to have need one.
pub fn create(shared: Shared, device: usize, size: usize, kinds: i32) -> Result<Option<LabelledFile>> {
    match kinds {
        NONE => Ok(None),
        DESCRIPTOR => {
            LabelledFile::new(&format!("{}{device}", shared.label()), size).map(Some).map_err(out_of_memory)
        }
        FABRIC => Err(unmodelled("memory that is shared over a fabric")),
        _ => Err(Status::INVALID_VALUE),
    }
}

pub fn export(descriptor: &mut i32, file: Option<&LabelledFile>, kind: i32, flags: u64) -> Result {
    let file = file.filter(|_| kind == DESCRIPTOR && flags == 0).ok_or(Status::INVALID_VALUE)?;
    *descriptor = file.descriptor().or(Err(Status::OPERATING_SYSTEM))?;
    Ok(())
}

/// Gives the index of the device too.
pub fn import(shared: Shared, descriptor: usize, kind: i32) -> Result<(LabelledFile, i32)> {
    require(kind == DESCRIPTOR, Status::INVALID_VALUE)?;
    let (file, label) = LabelledFile::open(descriptor as i32).map_err(|error| match error.kind() {
        ErrorKind::Unsupported => out_of_memory(error),
        _ => Status::UNKNOWN,
    })?;
    let device = label.strip_prefix(shared.label()).and_then(|index| index.parse().ok());
    Ok((file, device.ok_or(Status::UNKNOWN)?))
}
