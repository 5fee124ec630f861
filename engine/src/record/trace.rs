//! The files that the recorder writes. `engine/recorder/trace.cpp` has their other side.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::call::{
    Background, Blob, Ending, HostRun, MAIN_THREAD, Piece, Purpose, RecordedCall, Store, Symbol, read_at,
    word_in,
};
use crate::api::{Function, Release};

const HEADER_BYTES: u64 = 64 << 10;
const CHUNK_BYTES: u64 = 16 << 10;
const LARGEST_INLINE_PIECE: u64 = 4096;
const MOST_PARAMETERS: usize = 256;

/// The offsets of the header's words.
mod at {
    pub const APPLICATION: u64 = 24;
    pub const OTHER_PROCESSES: u64 = 32;
    pub const STOP: u64 = 40;
    pub const CLOCK_AT_STOP: u64 = 48;
    pub const CLOCK: u64 = 64;
    pub const ASKED: u64 = 128;
    pub const ANSWERED: u64 = 136;
    pub const CODE_OFFSET: u64 = 144;
    pub const CODE_SIZE: u64 = 152;
    pub const SYMBOL_SIZE: u64 = 160;
    pub const PARAMETER_COUNT: u64 = 168;
    pub const SYMBOL: u64 = 176 + 8 * super::MOST_PARAMETERS as u64;
}

/// What the first byte of a record says that it is.
mod tag {
    pub const CALL: u8 = 1;
    pub const FIRST_PIECE: u8 = 2;
    pub const KERNEL: u8 = 8;
    pub const VARIABLE: u8 = 9;
    pub const CODE: u8 = 10;
    pub const LOADED_CODE: u8 = 11;
    pub const NAME: u8 = 12;
    pub const HOST_RUN: u8 = 13;
    pub const LIBRARY: u8 = 14;
}

const PURPOSES: [Purpose; 6] =
    [Purpose::Input, Purpose::Output, Purpose::Argument, Purpose::Upload, Purpose::Download, Purpose::Image];
const IS_STORED: u8 = 1;
const IS_IN_HOST_FUNCTION: u8 = 2;
const NOTES_THREAD: u64 = 1;
const FIRST_THREAD: u64 = 2;

pub struct Trace {
    file: File,
    pub store: Store,
}

/// Why the recorder has stopped before the application.
pub enum Stop {
    AtLimit,
    CannotWrite,
}

/// The recorder wants the sizes of a kernel's parameters.
pub struct Question {
    serial: u64,
    pub code: Blob,
    pub symbol: String,
}

/// A trace whose application has ended.
pub struct Recording {
    file: File,
    /// The offsets of each thread's chunks.
    threads: Vec<Vec<u64>>,
    /// Of the functions that have no description.
    names: HashMap<u64, String>,
    clock_at_stop: Option<u64>,
    pub stop: Option<Stop>,
    pub other_processes: u64,
    /// The HIP that the application has used.
    pub library: Option<String>,
    pub background: Background,
}

impl Trace {
    pub const FILE: &str = "trace";

    pub fn create(folder: &Path, limit: u64, keeps_data: bool) -> io::Result<Self> {
        let create = |name| File::options().read(true).write(true).create_new(true).open(folder.join(name));
        let trace = Self { file: create(Self::FILE)?, store: Store(Some(create("store")?)) };
        let mut header = vec![0; HEADER_BYTES as usize / 8];
        header[..3].copy_from_slice(&[std::process::id().into(), limit, keeps_data.into()]);
        trace.write(0, &header)?;
        Ok(trace)
    }

    fn word(&self, offset: u64) -> io::Result<u64> {
        Ok(word_in(&read_at(&self.file, offset, 8)?))
    }

    fn write(&self, offset: u64, words: &[u64]) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).write_all(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
    }

    /// It moves whenever a call begins or ends.
    pub fn clock(&self) -> io::Result<u64> {
        self.word(at::CLOCK)
    }

    /// The process that is recorded, once there is one.
    pub fn application(&self) -> io::Result<Option<u32>> {
        Ok(Some(self.word(at::APPLICATION)? as u32).filter(|&process| process != 0))
    }

    pub fn question(&self) -> io::Result<Option<Question>> {
        let serial = self.word(at::ASKED)?;
        if serial == self.word(at::ANSWERED)? {
            return Ok(None);
        }
        let symbol = read_at(&self.file, at::SYMBOL, self.word(at::SYMBOL_SIZE)?)?;
        let code = Blob::Stored { offset: self.word(at::CODE_OFFSET)?, size: self.word(at::CODE_SIZE)? };
        Ok(Some(Question { serial, code, symbol: String::from_utf8_lossy(&symbol).into_owned() }))
    }

    pub fn answer(&self, question: &Question, sizes: Option<&[u64]>) -> io::Result<()> {
        match sizes.filter(|sizes| sizes.len() <= MOST_PARAMETERS) {
            Some(sizes) => self.write(at::PARAMETER_COUNT, &[&[sizes.len() as u64], sizes].concat())?,
            None => self.write(at::PARAMETER_COUNT, &[u64::MAX])?,
        }
        self.write(at::ANSWERED, &[question.serial])
    }

    pub fn finish(self, release: Release) -> io::Result<Recording> {
        let mut threads = BTreeMap::<u64, Vec<u64>>::from([(FIRST_THREAD, Vec::new())]);
        let chunks = self.file.metadata()?.len().saturating_sub(HEADER_BYTES) / CHUNK_BYTES;
        for offset in (0..chunks).map(|chunk| HEADER_BYTES + chunk * CHUNK_BYTES) {
            threads.entry(self.word(offset)?).or_default().push(offset);
        }
        let stop = match self.word(at::STOP)? {
            0 => None,
            1 => Some(Stop::AtLimit),
            _ => Some(Stop::CannotWrite),
        };
        let mut recording = Recording {
            threads: threads.split_off(&FIRST_THREAD).into_values().collect(),
            names: HashMap::new(),
            clock_at_stop: Some(self.word(at::CLOCK_AT_STOP)?).filter(|_| stop.is_some()),
            stop,
            other_processes: self.word(at::OTHER_PROCESSES)?,
            library: None,
            background: Background::new(release, false, self.store),
            file: self.file,
        };
        let chunks = threads.remove(&NOTES_THREAD).unwrap_or_default();
        let mut notes = Records::of(&chunks);
        while let Some(note) = notes.next(&recording.file)? {
            recording.take_in(note)?;
        }
        Ok(recording)
    }
}

impl Recording {
    pub fn into_store(self) -> Store {
        self.background.store
    }

    fn take_in(&mut self, note: &[u8]) -> io::Result<()> {
        let Some((subject, blob)) = contents(note) else { return Ok(()) };
        let Background { symbols, cubins, host_runs, store, .. } = &mut self.background;
        let text = || store.read(&blob).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        match note[0] {
            tag::KERNEL => symbols.entry(subject).or_default().name = text()?,
            tag::VARIABLE if let Some((size, name)) = text()?.split_once(' ') => {
                let Symbol { code, .. } = symbols.remove(&subject).unwrap_or_default();
                symbols
                    .insert(subject, Symbol { name: name.to_owned(), code, size: size.parse().unwrap_or(0) });
            }
            tag::CODE => symbols.entry(subject).or_default().code = Some(blob),
            tag::LOADED_CODE => cubins.push(blob),
            tag::NAME => _ = self.names.insert(subject, text()?),
            tag::HOST_RUN => {
                let took = Some(word(note, 4)).filter(|&took| took != u64::MAX).map(Duration::from_nanos);
                host_runs.push(HostRun { call: subject, function: word(note, 3), took });
            }
            tag::LIBRARY => self.library = Some(text()?),
            _ => {}
        }
        Ok(())
    }

    /// Gives `take` the calls of all threads by their moments, for as long as it wants more.
    pub fn replay(&self, take: &mut dyn FnMut(&RecordedCall) -> bool) -> io::Result<()> {
        let mut threads = Vec::from_iter(self.threads.iter().map(|chunks| (Records::of(chunks), None)));
        let mut turns =
            BinaryHeap::from_iter((MAIN_THREAD..threads.len()).map(|thread| Reverse((0, thread))));
        while let Some(Reverse((_, thread))) = turns.pop() {
            let (records, call) = &mut threads[thread];
            if call.as_ref().is_some_and(|call| !take(call)) {
                break;
            }
            *call = self.next_call(records, thread)?;
            turns.extend(call.as_ref().map(|call| Reverse((call.moment(), thread))));
        }
        Ok(())
    }

    /// One that was under way when the recorder stopped may lack some of its pieces, and is left out.
    fn next_call(&self, records: &mut Records, thread: usize) -> io::Result<Option<RecordedCall>> {
        let Some(record) = records.next(&self.file)?.filter(|record| record[0] == tag::CALL) else {
            return Ok(None);
        };
        let (number, end) = (word_in(&record[2..4]), word(record, 2));
        if self.clock_at_stop.is_some_and(|stop| end == 0 || end > stop) {
            return Ok(None);
        }
        let name = || self.names.get(&number).cloned().unwrap_or_else(|| "a function".to_owned());
        let function = Function::ALL.get(number as usize).copied().ok_or_else(name);
        let status = function.as_ref().ok().map(|it| it.description().returns.read(word(record, 3)).status);
        let mut call = RecordedCall {
            thread,
            function,
            words: std::array::from_fn(|position| word(record, 4 + position)),
            begin: word(record, 1),
            ending: (end != 0).then_some(Ending { clock: end, status }),
            is_in_host_function: record[1] & IS_IN_HOST_FUNCTION != 0,
            pieces: Vec::new(),
        };
        while let Some(&purpose) = records
            .peek(&self.file)?
            .and_then(|it| PURPOSES.get(it[0].wrapping_sub(tag::FIRST_PIECE) as usize))
            && let Some((address, mut bytes)) = records.next(&self.file)?.and_then(contents)
        {
            let is_data = matches!(purpose, Purpose::Upload | Purpose::Download);
            // The same few bytes are equal blobs, whether the recorder has stored them or not.
            if let Blob::Stored { size, .. } = bytes
                && purpose != Purpose::Image
                && (!is_data || size <= LARGEST_INLINE_PIECE)
            {
                bytes = Blob::Inline(self.background.store.read(&bytes)?.into_owned());
            }
            call.pieces.push(Piece { purpose, address, bytes });
        }
        Ok(Some(call))
    }
}

/// Zero past the record's end.
fn word(record: &[u8], index: usize) -> u64 {
    record.get(8 * index..).map_or(0, word_in)
}

/// The address or the subject of a piece or a note, and its bytes.
fn contents(record: &[u8]) -> Option<(u64, Blob)> {
    let size = word(record, 2);
    let blob = match record[1] & IS_STORED {
        0 => Blob::Inline(record.get(24..)?.get(..size as usize)?.to_vec()),
        _ => Blob::Stored { offset: word(record, 3), size },
    };
    Some((word(record, 1), blob))
}

/// Those of one thread.
struct Records<'a> {
    chunks: std::slice::Iter<'a, u64>,
    chunk: Vec<u8>,
    position: usize,
}

impl<'a> Records<'a> {
    fn of(chunks: &'a [u64]) -> Self {
        Self { chunks: chunks.iter(), chunk: Vec::new(), position: 0 }
    }

    fn peek(&mut self, file: &File) -> io::Result<Option<&[u8]>> {
        loop {
            let rest = &self.chunk[self.position..];
            let size = 8 * (word_in(rest) >> 32) as usize;
            if (1..=rest.len()).contains(&size) {
                return Ok(Some(&self.chunk[self.position..][..size]));
            }
            let Some(&offset) = self.chunks.next() else { return Ok(None) };
            (self.chunk, self.position) = (read_at(file, offset, CHUNK_BYTES)?, 8);
        }
    }

    fn next(&mut self, file: &File) -> io::Result<Option<&[u8]>> {
        let Some(size) = self.peek(file)?.map(<[u8]>::len) else { return Ok(None) };
        self.position += size;
        Ok(Some(&self.chunk[self.position - size..self.position]))
    }
}
