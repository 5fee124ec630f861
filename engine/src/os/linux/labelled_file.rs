//! A file in memory that stands for something of the `cpu` device's, and whose descriptor other processes can be given.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::IntoRawFd;
use std::sync::Arc;

use super::shared_file::shared_file;

pub struct LabelledFile(pub(super) Arc<File>);

impl LabelledFile {
    pub fn new(label: &str, length: usize) -> io::Result<Self> {
        let (file, _) = shared_file(&CString::new(label)?)?;
        file.set_len(length as u64)?;
        Ok(Self(file.into()))
    }

    /// A new one, which the caller must close.
    pub fn descriptor(&self) -> io::Result<i32> {
        Ok(self.0.try_clone()?.into_raw_fd())
    }

    /// The file behind a descriptor, with its label. It fails for any other kind of file.
    pub fn open(descriptor: i32) -> io::Result<(Self, String)> {
        let path = format!("/proc/self/fd/{descriptor}");
        let target = std::fs::read_link(&path)?;
        let label = target.to_str().and_then(|it| it.strip_prefix("/memfd:")?.strip_suffix(" (deleted)"));
        let label = label.ok_or(io::ErrorKind::InvalidInput)?.to_owned();
        Ok((Self(File::options().read(true).write(true).open(path)?.into()), label))
    }
}
