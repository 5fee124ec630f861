//! Mapping memory at reserved addresses, which is not done on Windows.

use std::io;
use std::ops::Range;

use super::labelled_file::LabelledFile;

pub struct Backing(());

impl Backing {
    pub fn new(_length: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn of(_file: &LabelledFile) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn length(&self) -> usize {
        unreachable!("none can be made")
    }
}

pub struct Reserved(());

impl Reserved {
    pub fn new(_length: usize, _alignment: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn address(&self) -> usize {
        unreachable!("none can be made")
    }

    pub fn map(&self, _address: usize, _backing: &Backing, _access: [bool; 2]) -> io::Result<()> {
        unreachable!("none can be made")
    }

    pub fn unmap(&self, _range: Range<usize>, _stays_harmless: bool) -> io::Result<()> {
        unreachable!("none can be made")
    }
}
