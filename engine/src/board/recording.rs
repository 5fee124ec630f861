//! The file in which workers list their steps for `races`. Its order is one in which they could have run.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Origin, Role};
use crate::api::Status;

#[derive(Debug, Serialize, Deserialize)]
pub struct Recorded {
    pub by: Performer,
    pub site: u32,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Performer {
    pub process: u32,
    pub origin: Option<Origin>,
    pub role: Role,
    /// For a callback, the `serial` of the step that queued it.
    pub queued_by: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Moment {
    /// A callback starts.
    Begin,
    /// Before a step acts. `words` are a call's arguments and then its kernel's, or what an engine step works on.
    Enter { serial: u64, words: Vec<u64> },
    /// After a step. `words` are a call's outputs, each in its argument's position.
    Leave { status: Status, words: Vec<u64> },
    /// The step's condition was found true.
    Observe,
    /// The process has recorded all that it may.
    Full,
}

impl Recorded {
    /// One write, so that entries of other threads and processes do not cut into it.
    pub fn append_to(&self, mut file: &File) -> io::Result<()> {
        file.write_all(&postcard::to_stdvec(self).map_err(io::Error::other)?)
    }

    /// Without a last one that a kill has cut short.
    pub fn read_all(path: &Path) -> io::Result<Vec<Self>> {
        let (bytes, mut entries) = (std::fs::read(path)?, Vec::new());
        let mut rest = &bytes[..];
        while let Ok((entry, after)) = postcard::take_from_bytes(rest) {
            entries.push(entry);
            rest = after;
        }
        Ok(entries)
    }
}
