//! The bytes that a call touches. A call that would leave its buffers, or race with itself, has no answer here.

use std::ops::Range;

use super::arguments::Composed;
use super::device::described;
use super::objects::{Id, Kind, Objects};
use crate::api::constants::{Constant, direction};
use crate::api::types::{GraphExec, Stream};
use crate::api::{Backend, Direction, Memory, Status};
use crate::cpu::{self, NodeWork};
use crate::effects::{self, Bytes, Copying, Effect, OnGraph, Refusal};
use crate::fuzz::draft::KERNELS;
use crate::program::{WordType, builtin};

#[derive(Clone)]
pub struct Touch {
    pub buffer: Id,
    pub offsets: Range<usize>,
    pub is_write: bool,
}

/// What one call touches, when its stream gets there or when its node runs.
#[derive(Default)]
pub struct Touches {
    pub all: Vec<Touch>,
    /// The first bytes that it names.
    pub shape: Option<Bytes>,
    /// The source and the destination of a copy.
    pub copy: Option<[Memory; 2]>,
}

impl Touch {
    pub fn whole(buffer: Id, objects: &Objects, is_write: bool) -> Self {
        Self { buffer, offsets: 0..objects[buffer].buffer.size, is_write }
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.buffer == other.buffer
            && (self.is_write || other.is_write)
            && self.offsets.start < other.offsets.end
            && other.offsets.start < self.offsets.end
    }
}

impl Touches {
    pub fn of(composed: &Composed, objects: &Objects) -> Option<Self> {
        let (call, mut touches) = (described(composed.function, &composed.words), Self::default());
        let no_variable = |_| Err(Status::INVALID_VALUE);
        let effect = match effects::effect(call) {
            Effect::OnGraph(effect) if let Some(defined) = effect.defined() => {
                match defined.resolve(call, no_variable) {
                    Ok(definition) => definition.effect(Stream::DEFAULT).unwrap_or(Effect::None),
                    Err(refusal) => return touches.despite(refusal, composed),
                }
            }
            effect => effect,
        };
        match effect {
            Effect::Copy { copied, .. } => match copied.resolve(call, no_variable) {
                Ok(copying) => touches.add_copy(copying, objects)?,
                Err(refusal) => return touches.despite(refusal, composed),
            },
            Effect::Fill { to: bytes, .. } | Effect::WriteWord { word: bytes, .. } => {
                touches.add(bytes, true, objects)?
            }
            Effect::Launch { manner, .. } if manner.is_unordered => return None,
            Effect::Launch { .. } => {
                if let Some(place) = composed.sketch.to {
                    let address = objects[place.buffer].word + place.offset as u64;
                    touches.add_kernel(
                        KERNELS[composed.sketch.kernel],
                        &[address, composed.sketch.width as u64 / 4],
                        objects,
                    )?;
                }
            }
            Effect::OnGraph(OnGraph::Launch { executable, .. }) => touches.add_graph(executable, objects)?,
            Effect::Free { address, .. }
            | Effect::FreeInStream { address, .. }
            | Effect::Unpin { address } => {
                touches.all.push(Touch::whole(objects.find(Kind::Buffer, address)?, objects, true));
            }
            _ => {
                for (direction, bytes) in call.all_bytes() {
                    touches.add(
                        bytes,
                        direction != Direction::Named || matches!(effect, Effect::Pin { .. }),
                        objects,
                    )?;
                }
            }
        }
        Some(touches)
    }

    /// Another runtime may take what `cpu` refuses, and then nothing says which bytes it touches. Null has none.
    fn despite(self, refusal: Refusal, composed: &Composed) -> Option<Self> {
        let has_null = composed.states.iter().any(|state| state.starts_with("null "));
        (matches!(refusal, Refusal::Status(_)) && has_null).then_some(self)
    }

    fn add(&mut self, bytes: Bytes, is_write: bool, objects: &Objects) -> Option<()> {
        let (buffer, offsets) = objects.holding(bytes.addresses())?;
        self.all.push(Touch { buffer, offsets, is_write });
        self.shape.get_or_insert(bytes);
        Some(())
    }

    /// The vendors leave a copy undefined if its ends overlap, or if its direction does not suit them.
    fn add_copy(&mut self, copying: Copying, objects: &Objects) -> Option<()> {
        self.add(copying.to, true, objects)?;
        self.add(copying.from, false, objects)?;
        let [.., to, from] = &self.all[..] else { unreachable!("both have just been added") };
        let [source, destination] = [from, to].map(|end| objects[end.buffer].buffer.memory);
        let is = |stated: &Constant| stated.value(Backend::Cpu) as i32 == copying.direction;
        let suits = |memory: Memory, on_device: Constant| {
            let is_stated_on_device = is(&on_device) || is(&direction::DEVICE_TO_DEVICE);
            memory == Memory::Managed || is_stated_on_device == (memory == Memory::Device)
        };
        let is_stated = direction::ALL.iter().any(is) && !is(&direction::DEFAULT);
        let is_suited =
            suits(source, direction::DEVICE_TO_HOST) && suits(destination, direction::HOST_TO_DEVICE);
        self.copy = Some([source, destination]);
        (!to.conflicts_with(from) && (is_suited || !is_stated)).then_some(())
    }

    /// Each of these kernels has its pointer first, if it has one, and its count last.
    fn add_kernel(&mut self, name: &str, arguments: &[u64], objects: &Objects) -> Option<()> {
        let kernel = builtin::find(name)?;
        if let Some(WordType::Pointer { .. }) = kernel.parameters.first() {
            let bytes = Bytes::row(arguments[0] as usize, kernel.reach(arguments) as usize);
            self.add(Bytes { element: 4, ..bytes }, true, objects)?;
        }
        Some(())
    }

    fn add_graph(&mut self, executable: GraphExec, objects: &Objects) -> Option<()> {
        // For each node, its touches and whether each earlier node comes before it.
        let mut earlier: Vec<(Vec<Touch>, Vec<bool>)> = Vec::new();
        for node in cpu::nodes_of(executable).unwrap_or_default() {
            let mut own = Self::default();
            match node.work {
                NodeWork::Copy { to, from } => {
                    own.add(to, true, objects).and(own.add(from, false, objects))?
                }
                NodeWork::Fill(to) => own.add(to, true, objects)?,
                NodeWork::Kernel { name, arguments } => own.add_kernel(&name, &arguments, objects)?,
                NodeWork::Other => {}
            }
            let leads_here = |position: usize| {
                node.dependencies
                    .iter()
                    .any(|&it| it == position || earlier[it].1.get(position) == Some(&true))
            };
            let follows = Vec::from_iter((0..earlier.len()).map(leads_here));
            let mut unordered =
                earlier.iter().zip(&follows).filter(|(_, follows)| !**follows).flat_map(|(it, _)| &it.0);
            if unordered.any(|other| own.all.iter().any(|touch| touch.conflicts_with(other))) {
                return None;
            }
            self.all.extend(own.all.clone());
            earlier.push((own.all, follows));
        }
        Some(())
    }
}
