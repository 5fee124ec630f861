//! Windows has no file descriptors to share.

use std::io;

pub struct LabelledFile(());

impl LabelledFile {
    pub fn new(_label: &str, _length: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn descriptor(&self) -> io::Result<i32> {
        unreachable!("none can be made")
    }

    pub fn open(_descriptor: i32) -> io::Result<(Self, String)> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
