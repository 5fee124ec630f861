//! Results on disk as they finish, one line of JSON each.
//!
//! They outlive a runner that is killed, and spare it holding every case's output.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::outcome::CaseResult;

pub struct Journal {
    file: File,
    path: Option<PathBuf>,
    length: u64,
    entries: HashMap<usize, Entry>,
}

enum Entry {
    Written {
        offset: u64,
        bytes: usize,
    },
    /// The disk refused it. Its verdict is kept in case there is room again by the end.
    Held(Box<CaseResult>),
}

impl Journal {
    /// Without a path it is a temporary file.
    pub fn create(path: Option<&Path>) -> io::Result<Self> {
        let file = match path {
            Some(path) => File::options().read(true).write(true).create(true).truncate(true).open(path)?,
            None => tempfile::tempfile()?,
        };
        Ok(Self { file, path: path.map(Path::to_owned), length: 0, entries: HashMap::new() })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn append(&mut self, case: usize, result: &CaseResult) -> io::Result<()> {
        let mut line = serde_json::to_vec(result)?;
        line.push(b'\n');
        let written = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(&line));
        if written.is_ok() {
            self.entries.insert(case, Entry::Written { offset: self.length, bytes: line.len() });
            self.length += line.len() as u64;
        } else {
            let held = CaseResult { output: String::new(), ..result.clone() };
            self.entries.insert(case, Entry::Held(Box::new(held)));
            // Half a line would spoil the journal for its readers.
            self.file.set_len(self.length)?;
        }
        written
    }

    /// Nothing for a case that has not finished.
    pub fn read(&self, case: usize) -> Option<io::Result<CaseResult>> {
        Some(match *self.entries.get(&case)? {
            Entry::Written { offset, bytes } => self.read_line(offset, bytes),
            Entry::Held(ref result) => Ok(CaseResult::clone(result)),
        })
    }

    fn read_line(&self, offset: u64, bytes: usize) -> io::Result<CaseResult> {
        let mut line = vec![0; bytes];
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read_exact(&mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }

    pub fn remove(self) {
        drop(self.file);
        if let Some(path) = self.path {
            // The reports are in place, so a journal that stays does no harm.
            let _ = fs::remove_file(path);
        }
    }
}
