//! The steps that put uploaded data in place, and that check what came back.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::arguments::Arguments;
use super::gaps::Doubt;
use super::memory::Touch;
use super::objects::{Id, Kind, Maker, Objects};
use super::{Mark, Names, spelling};
use crate::api::{Direction, Memory, Scalar};
use crate::effects::{self, Copied, Effect};
use crate::record::call::{Blob, Purpose, RecordedCall, Store, word_in};
use crate::tree::build::{map, op};
use crate::tree::{Step, Value};

/// Larger uploads are not searched for addresses.
const LARGEST_TABLE: u64 = 64 << 10;

/// What is known of a buffer's bytes.
#[derive(Default)]
struct Contents {
    /// The end of each part that has been written, by its start. The rest differs from run to run.
    written: BTreeMap<u64, u64>,
    is_from_kernels: bool,
    /// What the host is known to see at each offset.
    known: BTreeMap<u64, Blob>,
}

#[derive(Clone, Copy)]
struct Download {
    buffer: Id,
    offset: u64,
    source: Source,
}

/// What has made some bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Calls,
    Kernels,
}

/// How a blob is written.
#[derive(Clone, Copy)]
enum Form {
    Repeated(Scalar, u64),
    File,
}

pub struct Data<'a> {
    store: &'a Store,
    contents: HashMap<Id, Contents>,
    /// Those whose bytes are worth a check, by their addresses.
    downloads: HashMap<u64, Download>,
    /// The part of each host buffer that queued work was last told to write, since the latest sync.
    awaited: HashMap<Id, Range<u64>>,
    forms: HashMap<Blob, (Form, bool)>,
    has_launched: bool,
}

impl Contents {
    fn is_written(&self, part: &Range<u64>) -> bool {
        self.written.range(..=part.start).next_back().is_some_and(|(_, &end)| end >= part.end)
    }

    fn write(&mut self, mut part: Range<u64>) {
        self.forget(&part);
        while let Some((&start, &end)) =
            self.written.range(..=part.end).next_back().filter(|&(_, &end)| end >= part.start)
        {
            self.written.remove(&start);
            part = start.min(part.start)..end.max(part.end);
        }
        self.written.insert(part.start, part.end);
    }

    fn spoil(&mut self, part: Range<u64>) {
        self.write(part.clone());
        let (&start, &end) = self.written.range(..=part.start).next_back().expect("it has just been written");
        self.written.remove(&start);
        self.written
            .extend([(start, part.start), (part.end, end)].into_iter().filter(|(start, end)| start < end));
    }

    fn forget(&mut self, part: &Range<u64>) {
        while let Some((&start, blob)) = self.known.range(..part.end).next_back()
            && start + blob.size() > part.start
        {
            self.known.remove(&start);
        }
    }

    /// Whether that is news.
    fn show(&mut self, offset: u64, blob: &Blob) -> bool {
        let is_news = self.known.get(&offset) != Some(blob);
        if is_news {
            self.write(offset..offset + blob.size());
            self.known.insert(offset, blob.clone());
        }
        is_news
    }
}

impl Touch {
    fn part(&self) -> Range<u64> {
        self.bytes.map_or(0..u64::MAX, |bytes| self.offset..self.offset.saturating_add(bytes.span() as u64))
    }
}

impl<'a> Data<'a> {
    pub fn new(store: &'a Store) -> Self {
        let (contents, downloads, awaited, forms) = Default::default();
        Self { store, contents, downloads, awaited, forms, has_launched: false }
    }

    pub fn renew(&mut self, buffer: Id) {
        self.contents.remove(&buffer);
        self.awaited.remove(&buffer);
    }

    /// The step that must come before the call. Pinned memory is filled only when it changes, since an earlier copy may be reading it.
    pub fn fill(&mut self, call: &RecordedCall, touches: &[Touch], names: &mut Names) -> Option<Step> {
        let touch = touches.iter().find(|it| it.direction == Direction::In)?;
        let blob = call.blob(Purpose::Upload, touch.bytes?.address as u64)?;
        let object = &names.objects[touch.buffer];
        let is_on_host = object.kind.is_on_host();
        let is_staging = object.maker == Maker::Declaration && object.value == 0 && !names.is_capturing();
        if !is_on_host || !object.is_live || touch.offset + blob.size() > object.size {
            return None;
        }
        // The recorder has read those bytes too early, and they are not the host's.
        let part = touch.part();
        if self.awaited.get(&touch.buffer).is_some_and(|it| it.start <= part.start && part.end <= it.end) {
            return None;
        }
        let is_news = self.contents.entry(touch.buffer).or_default().show(touch.offset, blob);
        (is_news || is_staging).then(|| self.step("fill", "value", touch.buffer, touch.offset, blob, names))
    }

    /// Follows what a call that has succeeded writes.
    pub fn follow(&mut self, effect: Effect, arguments: &Arguments, objects: &Objects) {
        let source = self.source(effect, arguments, objects);
        let is_queued = match effect {
            Effect::Synchronize { .. }
            | Effect::Query { .. }
            | Effect::Copy { form: effects::Form::Synchronous, .. }
            | Effect::Fill { form: effects::Form::Synchronous, .. } => {
                self.awaited.clear();
                false
            }
            _ => effect.stream().is_some(),
        };
        for touch in
            arguments.touches.iter().filter(|it| matches!(it.direction, Direction::Out | Direction::Inout))
        {
            // The bytes between rows stay as they were.
            let is_whole = touch.bytes.is_none_or(|it| it.span() == it.width * it.row_count());
            let (contents, source) =
                (self.contents.entry(touch.buffer).or_default(), source.filter(|_| is_whole));
            match source {
                Some(_) => contents.write(touch.part()),
                None => contents.spoil(touch.part()),
            }
            contents.is_from_kernels |= source == Some(Source::Kernels);
            if is_queued && objects[touch.buffer].kind == Kind::Buffer(Memory::Pinned) {
                self.awaited.insert(touch.buffer, touch.part());
            }
            let Some(address) = touch.bytes.map(|bytes| bytes.address as u64) else { continue };
            match source {
                Some(source) => self
                    .downloads
                    .insert(address, Download { buffer: touch.buffer, offset: touch.offset, source }),
                None => self.downloads.remove(&address),
            };
        }
    }

    /// Nothing if a replay need not write the same bytes.
    fn source(&mut self, effect: Effect, arguments: &Arguments, objects: &Objects) -> Option<Source> {
        self.has_launched |= arguments.has_a_kernel;
        let source = |is_from_kernels| Some(if is_from_kernels { Source::Kernels } else { Source::Calls });
        let read = arguments.touches.iter().find(|it| it.direction == Direction::In);
        let contents = |touch: &Touch| self.contents.get(&touch.buffer);
        match effect {
            _ if arguments.has_a_kernel => Some(Source::Kernels),
            _ if let Some(read) = read => {
                source(contents(read).filter(|it| it.is_written(&read.part()))?.is_from_kernels)
            }
            Effect::Fill { .. } | Effect::WriteWord { .. } => Some(Source::Calls),
            Effect::Copy { copied: Copied::FromSymbol { .. }, .. } => source(self.has_launched),
            // A node is taken to write what a kernel might, unless the host's data is missing from it.
            Effect::OnGraph(_)
                if !arguments.touches.iter().any(|it| objects[it.buffer].kind.is_on_host()) =>
            {
                Some(Source::Kernels)
            }
            _ => None,
        }
    }

    /// The steps that follow the call, each with the buffer that it reads.
    pub fn checks(&mut self, call: &RecordedCall, names: &mut Names) -> Vec<(Id, Step)> {
        let mut checks = Vec::new();
        for piece in call.all(Purpose::Download) {
            let Some(Download { buffer, offset, source }) = self.downloads.remove(&piece.address) else {
                continue;
            };
            let object = &names.objects[buffer];
            if !object.is_live || !object.kind.is_on_host() {
                continue;
            }
            self.contents.entry(buffer).or_default().show(offset, &piece.bytes);
            let check = Mark::Recorded.on(self.step("check", "equals", buffer, offset, &piece.bytes, names));
            checks.push((
                buffer,
                if source == Source::Kernels { check.with("when", "runs_binary_kernels") } else { check },
            ));
        }
        checks
    }

    fn step(
        &mut self,
        name: &str,
        key: &str,
        buffer: Id,
        offset: u64,
        blob: &Blob,
        names: &mut Names,
    ) -> Step {
        let (form, has_addresses) = *self.forms.entry(blob.clone()).or_insert_with(|| {
            let bytes = self.store.read(blob).unwrap_or_default();
            let is_an_address = |&word| {
                names
                    .objects
                    .buffer(u64::from_le_bytes(word))
                    .is_some_and(|(id, _)| names.objects[id].is_live)
            };
            (form_of(&bytes), blob.size() <= LARGEST_TABLE && bytes.as_chunks().0.iter().any(is_an_address))
        });
        if has_addresses && name == "fill" {
            names.gaps.doubt(Doubt::AddressesInData);
        }
        let mut fields = map([("buffer", spelling::place(&names.objects[buffer].name, offset))]);
        match form {
            Form::File => fields.set("file", names.files.data(blob)),
            Form::Repeated(scalar, word) => {
                if scalar != Scalar::U8 {
                    fields.set("type", scalar.name().into());
                }
                fields.set("count", (blob.size() / scalar.bytes() as u64).to_string().into());
                fields.set(key, spelling::element(scalar, word).into());
            }
        }
        op(name, Value::Map(fields))
    }
}

fn form_of(bytes: &[u8]) -> Form {
    let repeats = |scalar: &Scalar| {
        let width = scalar.bytes();
        !bytes.is_empty()
            && bytes.len().is_multiple_of(width)
            && bytes[width..] == bytes[..bytes.len() - width]
    };
    match [Scalar::U8, Scalar::I32, Scalar::I64].into_iter().find(repeats) {
        Some(Scalar::I32) if spelling::looks_like_a_float(word_in(&bytes[..4])) => {
            Form::Repeated(Scalar::F32, word_in(&bytes[..4]))
        }
        Some(scalar) => Form::Repeated(scalar, word_in(&bytes[..scalar.bytes()])),
        None => Form::File,
    }
}
