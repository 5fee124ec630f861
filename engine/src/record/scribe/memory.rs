//! Finds the buffer for an address, and declares one for memory that the runtime did not make.

use std::collections::HashMap;
use std::ops::Range;

use super::gaps::{Doubt, Gaps, Obstacle};
use super::objects::{Id, Kind, Maker, Objects};
use crate::api::constants::direction;
use crate::api::{Backend, Direction, Function, Memory, Pointees, Status, Type};
use crate::effects::graph::Defined;
use crate::effects::{self, Bytes, Copied, Effect};
use crate::record::call::{Purpose, RecordedCall};

/// A lower address is a number in a pointer's place.
const LOWEST_ADDRESS: u64 = 4096;

/// A call's use of a buffer.
#[derive(Clone, Copy)]
pub struct Touch {
    pub buffer: Id,
    pub offset: u64,
    /// At the application's addresses. Nothing if it may be any part of the buffer.
    pub bytes: Option<Bytes>,
    pub direction: Direction,
}

/// What a call says of the memory that it touches.
pub struct Reach<'c> {
    call: &'c RecordedCall,
    effect: Effect,
    /// Of the parameters that are yet to be written.
    parameters: std::vec::IntoIter<Bytes>,
    /// Whether the runtime may use the host's memory after the call.
    lasts: bool,
}

#[derive(Default)]
pub struct HostBuffers {
    /// A copy is done with pageable memory when it returns, so one buffer serves each thread in each direction.
    staging: HashMap<(usize, bool), Id>,
    /// By address.
    lasting: HashMap<u64, Id>,
}

impl<'c> Reach<'c> {
    pub fn of(call: &'c RecordedCall, function: Function, may_be_captured: bool) -> Self {
        let described = effects::Call { function, words: &call.words, pointees: Pointees::UNKNOWN };
        let effect = effects::effect(described);
        let parameters = Vec::from_iter(described.all_bytes().map(|(_, bytes)| bytes)).into_iter();
        Self { call, effect, parameters, lasts: may_be_captured || !matches!(effect, Effect::Copy { .. }) }
    }

    fn is_on_device(&self, direction: Direction) -> bool {
        let one_way =
            if direction == Direction::In { direction::DEVICE_TO_HOST } else { direction::HOST_TO_DEVICE };
        match self.effect {
            _ if self.call.has_failed() => false,
            Effect::Copy { copied: Copied::Plain(copying), .. } => [one_way, direction::DEVICE_TO_DEVICE]
                .iter()
                .any(|it| it.value(Backend::Cpu) as i32 == copying.direction),
            Effect::Fill { .. } | Effect::WriteWord { .. } | Effect::WaitForWord { .. } => true,
            _ => false,
        }
    }

    /// Both ends of the copy that a struct describes.
    fn ends_in_struct(&self) -> Option<[Range<usize>; 2]> {
        let function = *self.call.function.as_ref().ok()?;
        let is_a_struct = |kind: Type| matches!(kind, Type::Pointer { to: Type::Struct(_), .. });
        let position = function.description().parameters.iter().position(|it| is_a_struct(it.kind))?;
        let mut words = self.call.words;
        let pointees = Pointees::copied(self.call.bytes(Purpose::Input, words[position])?);
        words[position] = Pointees::COPY_START;
        let call = effects::Call { function, words: &words, pointees };
        let copied = match effects::effect(call) {
            Effect::Copy { copied, .. } => copied,
            Effect::OnGraph(effect) if let Some(Defined::Copy(copied)) = effect.defined() => copied,
            _ => return None,
        };
        let copying = copied.resolve(call, |_| Err(Status::INVALID_SYMBOL)).ok()?;
        Some([copying.to, copying.from].map(Bytes::addresses))
    }
}

impl HostBuffers {
    /// For the next parameter that is the address of some bytes. Nothing for null.
    pub fn of_parameter(
        &mut self,
        address: u64,
        direction: Direction,
        reach: &mut Reach,
        objects: &mut Objects,
        gaps: &mut Gaps,
    ) -> Option<Touch> {
        let bytes = reach.parameters.next().filter(|_| address >= LOWEST_ADDRESS)?;
        // A size that the runtime has refused may be any number.
        let size = if reach.call.has_failed() { bytes.span().min(1 << 20) } else { bytes.span() } as u64;
        let is_on_device = reach.is_on_device(direction);
        // The host may have other memory where a freed buffer was.
        let is_its = |&(id, offset): &(Id, u64)| match &objects[id] {
            it if it.kind == Kind::Buffer(Memory::Pageable) => offset + size <= it.size,
            it => {
                (offset < it.size || size == 0) && (it.is_live || is_on_device || !reach.call.has_succeeded())
            }
        };
        let (buffer, offset) = match objects.buffer(address).filter(is_its) {
            Some(known) => known,
            None if is_on_device => {
                gaps.doubt(Doubt::Invented("buffer"));
                let id = objects.add(Kind::Buffer(Memory::Device), Maker::Declaration, None);
                objects.bind(id, address, size);
                (id, 0)
            }
            None if reach.lasts => (self.lasting(address, objects), 0),
            None => {
                let (thread, is_upload) = (reach.call.thread, direction == Direction::In);
                let name = if is_upload { "upload" } else { "download" };
                let declare = || objects.add(Kind::Buffer(Memory::Pageable), Maker::Declaration, Some(name));
                (*self.staging.entry((thread, is_upload)).or_insert_with(declare), 0)
            }
        };
        grow(objects, buffer, offset + size);
        if direction == Direction::Watched && reach.call.has_succeeded() && objects[buffer].kind.is_on_host()
        {
            gaps.doubt(Doubt::WaitForHost);
        }
        if matches!(reach.effect, Effect::Pin { .. }) && reach.call.has_succeeded() && offset == 0 {
            objects.bind(buffer, address, objects[buffer].size);
        }
        Some(Touch { buffer, offset, bytes: Some(bytes), direction })
    }

    /// For an address that comes with no size. Nothing for a small number.
    pub fn of_address(
        &mut self,
        address: u64,
        reach: &Reach,
        objects: &mut Objects,
        gaps: &mut Gaps,
    ) -> Result<Option<Touch>, Obstacle> {
        let direction = match reach.effect {
            Effect::None => Direction::Named,
            _ => Direction::Inout,
        };
        let touch = |buffer, offset| Ok(Some(Touch { buffer, offset, bytes: None, direction }));
        let known = objects.buffer(address).filter(|&(id, offset)| offset < objects[id].size.max(1));
        let is_a_copy =
            matches!(reach.effect, Effect::Copy { .. } | Effect::CopyBatch { .. } | Effect::OnGraph(_));
        let size = match known {
            _ if address < LOWEST_ADDRESS && reach.call.has_succeeded() => {
                return Err(Obstacle::OfAnotherProcess);
            }
            _ if address < LOWEST_ADDRESS => return Ok(None),
            Some((buffer, offset))
                if objects[buffer].is_live || !(is_a_copy && reach.call.has_succeeded()) =>
            {
                if is_a_copy && objects[buffer].kind.is_on_host() {
                    gaps.doubt(Doubt::DataBehindStruct);
                }
                return touch(buffer, offset);
            }
            _ if reach.call.has_failed() || direction == Direction::Named => 1,
            _ => {
                let ends =
                    reach.ends_in_struct().into_iter().flatten().filter(|end| end.start as u64 >= address);
                let end = ends.min_by_key(|end| end.start).ok_or(Obstacle::UnknownAddress)?;
                gaps.doubt(Doubt::DataBehindStruct);
                end.end as u64 - address
            }
        };
        let buffer = self.lasting(address, objects);
        grow(objects, buffer, size);
        touch(buffer, 0)
    }

    fn lasting(&mut self, address: u64, objects: &mut Objects) -> Id {
        *self
            .lasting
            .entry(address)
            .or_insert_with(|| objects.add(Kind::Buffer(Memory::Pageable), Maker::Declaration, None))
    }
}

/// A declared buffer has room for all that any call does with it.
fn grow(objects: &mut Objects, buffer: Id, size: u64) {
    let object = &mut objects[buffer];
    if object.maker == Maker::Declaration {
        object.size = object.size.max(size).max(1);
    }
}
