//! The file in which workers list their steps for `races`. Its order is one in which they could have run.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;

use serde::{Deserialize, Serialize};

use super::{Board, Origin, Role};
use crate::api::Status;
use crate::expr::{Expr, Input};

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
    /// The word of a struct or a list is an address in `pointees`, as [`Pointees::copied`](crate::api::Pointees) reads them.
    Enter { serial: u64, words: Vec<u64>, pointees: Vec<u8> },
    /// After a step. `words` are a call's outputs, each in its argument's position, or what an engine step waited
    /// for. For a condition, that is the values of its [`private_parts`].
    Leave { status: Status, words: Vec<u64>, pointees: Vec<u8> },
    /// A `when` was found true, with these values. Its `Leave` follows its steps.
    Observe { words: Vec<u64> },
    /// The process has recorded all that it may.
    Full,
}

/// Whether another thread can decide it.
pub fn is_shared(condition: &Expr) -> bool {
    condition.any(&|part| matches!(part, Expr::Input(Input::Latch(_) | Input::Counter(_))))
}

/// The largest parts of a condition that are not shared.
pub fn private_parts(condition: &Expr) -> Vec<&Expr> {
    if is_shared(condition) {
        condition.operands().iter().flat_map(private_parts).collect()
    } else {
        vec![condition]
    }
}

impl Recorded {
    /// The board gives each entry its place, since not every system appends atomically. Zeros part the entries,
    /// so a place that a killed thread never filled is no obstacle.
    pub fn append_to(&self, file: &File, board: &Board) -> io::Result<()> {
        let bytes = postcard::to_stdvec_cobs(self).map_err(io::Error::other)?;
        let offset = board.header().recorded_bytes.fetch_add(bytes.len() as u64, SeqCst);
        crate::os::files::write_at(file, &bytes, offset)
    }

    /// Without any that a kill has cut short.
    pub fn read_all(path: &Path) -> io::Result<Vec<Self>> {
        let mut bytes = std::fs::read(path)?;
        Ok(bytes
            .split_mut(|&byte| byte == 0)
            .filter_map(|entry| postcard::from_bytes_cobs(entry).ok())
            .collect())
    }
}
