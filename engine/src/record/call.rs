//! An application's calls, as a recording or a log has them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::Duration;

use crate::api::{Function, Release, Status, Words};

pub const MAIN_THREAD: usize = 0;

pub struct RecordedCall {
    pub thread: usize,
    /// For one that has no description, its name.
    pub function: Result<Function, String>,
    /// The word of a struct that is passed by value is its address.
    pub words: Words,
    /// A clock counts the beginnings and the ends of all calls.
    pub begin: u64,
    pub ending: Option<Ending>,
    pub is_in_host_function: bool,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub struct Ending {
    pub clock: u64,
    /// A log may not tell it.
    pub status: Option<Status>,
}

/// Some of the application's memory.
pub struct Piece {
    pub purpose: Purpose,
    pub address: u64,
    pub bytes: Blob,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What an argument pointed at before the call.
    Input,
    /// The same after a success.
    Output,
    /// One of a kernel's. They follow an empty input, at the address that the call was given for them.
    Argument,
    Upload,
    /// It may be an earlier call's, which this one has shown to be over.
    Download,
    Image,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Blob {
    Inline(Vec<u8>),
    Stored { offset: u64, size: u64 },
}

/// The file that has the larger blobs, each once. A log has none.
#[derive(Default)]
pub struct Store(pub Option<File>);

/// A kernel or a variable.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub name: String,
    pub code: Option<Blob>,
    /// Of a variable.
    pub size: u64,
}

/// One run of a host function.
pub struct HostRun {
    /// When the call that queued it began.
    pub call: u64,
    pub function: u64,
    /// Nothing if it never returned.
    pub took: Option<Duration>,
}

/// What is known besides the calls.
pub struct Background {
    pub release: Release,
    pub is_log: bool,
    /// By the handle, the host stub or the symbol that calls have for each.
    pub symbols: HashMap<u64, Symbol>,
    /// What CUDA has loaded, in that order.
    pub cubins: Vec<Blob>,
    pub host_runs: Vec<HostRun>,
    pub store: Store,
}

impl RecordedCall {
    pub fn status(&self) -> Option<Status> {
        self.ending?.status
    }

    pub fn has_succeeded(&self) -> bool {
        self.status() == Some(Status::SUCCESS)
    }

    pub fn has_failed(&self) -> bool {
        self.status().is_some_and(|status| status != Status::SUCCESS)
    }

    /// Its place among all calls. What it gives may be what another thread has destroyed during the call.
    pub fn moment(&self) -> u64 {
        match self.ending {
            Some(ending) if self.all(Purpose::Output).next().is_some() => ending.clock,
            _ => self.begin,
        }
    }

    pub fn all(&self, purpose: Purpose) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.purpose == purpose)
    }

    pub fn blob(&self, purpose: Purpose, address: u64) -> Option<&Blob> {
        Some(&self.all(purpose).find(|piece| piece.address == address)?.bytes)
    }

    /// A reader of calls leaves no input, output or argument in the store.
    pub fn bytes(&self, purpose: Purpose, address: u64) -> Option<&[u8]> {
        self.blob(purpose, address)?.inline()
    }

    /// What it has written through the argument at a position.
    pub fn output(&self, position: usize) -> Option<u64> {
        self.bytes(Purpose::Output, self.words[position]).map(word_in)
    }

    pub fn text(&self, address: u64) -> Option<Cow<'_, str>> {
        self.bytes(Purpose::Input, address).map(String::from_utf8_lossy)
    }

    pub fn kernel_arguments(&self, address: u64) -> Option<impl Iterator<Item = &[u8]>> {
        let start =
            self.pieces.iter().position(|it| it.purpose == Purpose::Input && it.address == address)?;
        let arguments = self.pieces[start + 1..].iter().take_while(|it| it.purpose == Purpose::Argument);
        Some(arguments.filter_map(|piece| piece.bytes.inline()))
    }
}

impl Blob {
    fn inline(&self) -> Option<&[u8]> {
        match self {
            Self::Inline(bytes) => Some(bytes),
            Self::Stored { .. } => None,
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Inline(bytes) => bytes.len() as u64,
            Self::Stored { size, .. } => *size,
        }
    }
}

impl Store {
    pub fn read<'b>(&self, blob: &'b Blob) -> io::Result<Cow<'b, [u8]>> {
        match (blob, self.0.as_ref()) {
            (Blob::Inline(bytes), _) => Ok(bytes.into()),
            (&Blob::Stored { offset, size }, Some(file)) => read_at(file, offset, size).map(Cow::Owned),
            (Blob::Stored { .. }, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Background {
    pub fn new(release: Release, is_log: bool, store: Store) -> Self {
        Self { release, is_log, symbols: HashMap::new(), cubins: Vec::new(), host_runs: Vec::new(), store }
    }
}

pub fn read_at(mut file: &File, offset: u64, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size.min(1 << 20) as usize);
    file.seek(SeekFrom::Start(offset))?;
    match file.take(size).read_to_end(&mut bytes)? as u64 == size {
        true => Ok(bytes),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

/// The first eight bytes, or all of fewer.
pub fn word_in(bytes: &[u8]) -> u64 {
    let (mut word, size) = ([0; 8], bytes.len().min(8));
    word[..size].copy_from_slice(&bytes[..size]);
    u64::from_le_bytes(word)
}
