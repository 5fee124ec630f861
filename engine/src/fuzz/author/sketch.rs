//! The bytes and the kernel that a call is to be about. They are drawn first, so that all of its arguments agree.

use super::choosing::{Chooser, Lack};
use super::objects::{Id, Object};
use crate::api::{Function, Memory, Quantity, Type};
use crate::effects::graph::Defined;
use crate::effects::{self, Effect};
use crate::fuzz::draft::{KERNELS, LARGEST_BUFFER};
use crate::program::{WordType, builtin};

const BLOCK: u64 = 64;
/// Small buffers are reused often. The large one takes other paths through a runtime.
const SIZES: [usize; 8] = [64, 256, 256, 1000, 1024, 1024, 4096, 4096];

#[derive(Clone, Copy, Default)]
pub struct Sketch {
    pub element: usize,
    /// In bytes.
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    /// What a call writes, or the only bytes that it has.
    pub to: Option<Place>,
    pub from: Option<Place>,
    /// A position in [`KERNELS`].
    pub kernel: usize,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub buffer: Id,
    pub offset: usize,
    pub pitch: usize,
}

impl Sketch {
    /// A call that is `whole` takes all of its last buffer, from the start.
    pub fn draw(function: Function, chooser: &mut Chooser, is_whole: bool) -> Result<Self, Lack> {
        let parameters = function.description().parameters;
        let (effect, kernel) = (effects::kind_of(function), chooser.random.usize(..KERNELS.len() + 3));
        let defined = if let Effect::OnGraph(effect) = effect { effect.defined() } else { None };
        let stated_element = parameters.iter().find_map(|it| match it.kind {
            Type::Bytes(_, extent) => Some(extent.element),
            _ => None,
        });
        // The first kernel, which has the most to show, also takes the draws past the last.
        let kernel = if kernel < KERNELS.len() { kernel } else { 0 };
        let plain =
            Self { element: stated_element.unwrap_or(1), height: 1, depth: 1, kernel, ..Self::default() };
        let is_pageable = |it: &Object| it.buffer.memory == Memory::Pageable;
        let whole = |buffer: Id, chooser: &Chooser| {
            let width = chooser.objects[buffer].buffer.size;
            Self { width, to: Some(Place { buffer, offset: 0, pitch: width }), ..plain }
        };
        Ok(match (effect, defined) {
            (Effect::Allocate { .. } | Effect::AllocateInStream { .. }, _) => {
                let is_large = chooser.chance(2);
                let size = if is_large { LARGEST_BUFFER } else { SIZES[chooser.random.usize(..SIZES.len())] };
                let has_rows = parameters.iter().any(|it| it.name == "height");
                let height = if has_rows { 4 } else { 1 };
                Self { element: 4, width: size / height, height, ..plain }
            }
            (Effect::Free { .. } | Effect::FreeInStream { .. }, _) => {
                whole(chooser.buffer(|it| it.is_owned)?, chooser)
            }
            (Effect::Pin { .. }, _) => {
                whole(chooser.buffer(|it| is_pageable(it) && !it.buffer.may_be_pinned)?, chooser)
            }
            (Effect::Unpin { .. }, _) => whole(chooser.buffer(|it| !it.is_owned)?, chooser),
            (Effect::Launch { .. }, _) | (_, Some(Defined::Kernel(_) | Defined::DriverKernel(_))) => {
                let takes = builtin::find(KERNELS[kernel]).expect("it is built in").parameters;
                if !takes.iter().any(|it| matches!(it, WordType::Pointer { .. })) {
                    return Ok(Self { element: 4, width: 4, ..plain });
                }
                let is_alone = chooser.situation.devices == 1;
                let suits =
                    |it: &Object| it.buffer.suits_kernels && (is_alone || it.buffer.memory != Memory::Device);
                Self { element: 4, ..plain }.fitted([Some(chooser.buffer(suits)?), None], chooser, 1)
            }
            (Effect::Copy { .. }, _) | (_, Some(Defined::Copy(_))) => {
                let [to, from] = [chooser.buffer(|_| true)?, chooser.buffer(|_| true)?];
                match is_whole {
                    true => Self {
                        to: whole(to, chooser).to,
                        from: whole(from, chooser).to,
                        ..whole(from, chooser)
                    },
                    false => plain.fitted([Some(to), Some(from)], chooser, dimensions(function)),
                }
            }
            (_, Some(Defined::Fill(_))) => {
                let element = [1, 2, 4][chooser.random.usize(..3)];
                Self { element, ..plain }.fitted(
                    [Some(chooser.buffer(|it| !is_pageable(it))?), None],
                    chooser,
                    2,
                )
            }
            _ if parameters.iter().any(|it| matches!(it.kind, Type::Bytes(..) | Type::Address))
                || matches!(effect, Effect::Fill { .. }) =>
            {
                let may_be_pageable =
                    chooser.chance(5) && !matches!(effect, Effect::WriteWord { .. } | Effect::Fill { .. });
                let buffer = chooser.buffer(|it| may_be_pageable || !is_pageable(it))?;
                if is_whole {
                    whole(buffer, chooser)
                } else {
                    plain.fitted([Some(buffer), None], chooser, dimensions(function))
                }
            }
            _ => plain,
        })
    }

    /// Draws a shape with up to that many dimensions, and its place in each buffer.
    fn fitted(self, buffers: [Option<Id>; 2], chooser: &mut Chooser, dimensions: u32) -> Self {
        let objects = chooser.objects;
        let height = if dimensions > 1 && chooser.chance(80) { chooser.random.usize(2..=4) } else { 1 };
        let depth = if dimensions > 2 && chooser.chance(50) { 2 } else { 1 };
        let room =
            buffers.iter().flatten().map(|&id| objects[id].buffer.size).min().expect("there is a buffer");
        let most = room / (height * depth) / self.element;
        let count = if chooser.chance(20) { most } else { chooser.random.usize(1..=most.div_ceil(2)) };
        let [to, from] = buffers.map(|buffer| {
            let room = objects[buffer?].buffer.size / self.element;
            let pitch = if chooser.chance(30) {
                count
            } else {
                chooser.random.usize(count..=room / (height * depth))
            };
            let taken = if height * depth == 1 { count } else { pitch * height * depth };
            let offset = if chooser.chance(50) { 0 } else { chooser.random.usize(..=room - taken) };
            Some(Place { buffer: buffer?, offset: offset * self.element, pitch: pitch * self.element })
        });
        Self { width: count * self.element, height, depth, to, from, ..self }
    }

    /// A kernel with no buffer needs only one.
    pub fn threads(&self) -> u64 {
        if self.to.is_some() { BLOCK } else { 1 }
    }

    pub fn blocks(&self) -> u64 {
        (self.width as u64 / 4).div_ceil(BLOCK).max(1)
    }
}

/// Those of the bytes that a function takes. Only a struct has room for three.
fn dimensions(function: Function) -> u32 {
    let of = |kind: Type| match kind.inner().unwrap_or(kind) {
        Type::Struct(kind)
            if kind.possible_leaves().iter().any(|it| it.field.name.eq_ignore_ascii_case("depth")) =>
        {
            3
        }
        Type::Struct(kind) if kind.fields().iter().any(|it| it.name.eq_ignore_ascii_case("height")) => 2,
        Type::Bytes(_, extent) if matches!(extent.height, Quantity::Given(_)) => 2,
        _ => 1,
    };
    function.description().parameters.iter().map(|it| of(it.kind)).max().unwrap_or(1)
}
