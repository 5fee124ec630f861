//! The steps that put uploaded data in place, and that check what came back.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::gaps::Doubt;
use super::memory::Touch;
use super::objects::{Id, Kind, Maker};
use super::{Mark, Names, spelling};
use crate::api::{Direction, Memory, Scalar};
use crate::effects::Effect;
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
    is_from_kernels: bool,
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
        let (contents, downloads, forms) = Default::default();
        Self { store, contents, downloads, forms, has_launched: false }
    }

    pub fn renew(&mut self, buffer: Id) {
        self.contents.remove(&buffer);
    }

    /// The step that must come before the call. Pinned memory is filled only when it changes, since an earlier copy may be reading it.
    pub fn fill(&mut self, call: &RecordedCall, touches: &[Touch], names: &mut Names) -> Option<Step> {
        let touch = touches.iter().find(|it| it.direction == Direction::In)?;
        let blob = call.blob(Purpose::Upload, touch.bytes?.address as u64)?;
        let object = &names.objects[touch.buffer];
        let is_on_host = matches!(object.kind, Kind::Buffer(Memory::Pinned | Memory::Pageable));
        let is_staging = object.maker == Maker::Declaration && object.value == 0 && !names.is_capturing();
        if !is_on_host || !object.is_live || touch.offset + blob.size() > object.size {
            return None;
        }
        let is_news = self.contents.entry(touch.buffer).or_default().show(touch.offset, blob);
        (is_news || is_staging).then(|| self.step("fill", "value", touch.buffer, touch.offset, blob, names))
    }

    /// Follows what a call that has succeeded writes.
    pub fn follow(&mut self, effect: Effect, touches: &[Touch]) {
        let runs_kernels = matches!(effect, Effect::Launch { .. } | Effect::OnGraph(_));
        self.has_launched |= runs_kernels;
        let source = touches.iter().find(|it| it.direction == Direction::In);
        let (is_sound, is_from_kernels) = match (source, effect) {
            (Some(source), _) => self
                .contents
                .get(&source.buffer)
                .map_or((false, false), |it| (it.is_written(&source.part()), it.is_from_kernels)),
            (None, Effect::Fill { .. } | Effect::WriteWord { .. }) => (true, false),
            (None, _) => (true, self.has_launched),
        };
        for touch in touches.iter().filter(|it| matches!(it.direction, Direction::Out | Direction::Inout)) {
            let contents = self.contents.entry(touch.buffer).or_default();
            let was_from_kernels = contents.is_from_kernels && touch.direction == Direction::Inout;
            // The bytes between rows stay as they were.
            let is_whole = touch.bytes.is_none_or(|it| it.span() == it.width * it.row_count());
            if is_sound && is_whole {
                contents.write(touch.part());
            } else {
                contents.forget(&touch.part());
            }
            contents.is_from_kernels |= is_from_kernels;
            if let Some(bytes) = touch.bytes {
                let download = Download {
                    buffer: touch.buffer,
                    offset: touch.offset,
                    is_from_kernels: is_from_kernels || was_from_kernels,
                };
                match is_sound && is_whole {
                    true => self.downloads.insert(bytes.address as u64, download),
                    false => self.downloads.remove(&(bytes.address as u64)),
                };
            }
        }
    }

    /// The steps that follow the call, each with the buffer that it reads.
    pub fn checks(&mut self, call: &RecordedCall, names: &mut Names) -> Vec<(Id, Step)> {
        let mut checks = Vec::new();
        for piece in call.all(Purpose::Download) {
            let Some(Download { buffer, offset, is_from_kernels }) = self.downloads.remove(&piece.address)
            else {
                continue;
            };
            let object = &names.objects[buffer];
            if !object.is_live || !matches!(object.kind, Kind::Buffer(Memory::Pinned | Memory::Pageable)) {
                continue;
            }
            self.contents.entry(buffer).or_default().show(offset, &piece.bytes);
            let check = Mark::Recorded.on(self.step("check", "equals", buffer, offset, &piece.bytes, names));
            checks.push((
                buffer,
                if is_from_kernels { check.with("when", "runs_binary_kernels") } else { check },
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
