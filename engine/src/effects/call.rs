//! A call's arguments, read by their description.

use super::bytes::Bytes;
use crate::api::types::{FromWord, Stream};
use crate::api::{Argument, BufferSize, Direction, Function, Memory, Pointees, Quantity, Type};

/// A function, and a word for each of its parameters.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub function: Function,
    pub words: &'a [u64],
    /// The structs and lists that the words point at.
    pub pointees: Pointees<'a>,
}

/// Where a call writes a result.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub position: usize,
    pub address: usize,
}

/// Memory that a call makes.
#[derive(Clone, Copy, Debug)]
pub struct NewBuffer {
    pub output: Output,
    pub memory: Memory,
    pub size: Size,
}

#[derive(Clone, Copy, Debug)]
pub enum Size {
    Given(usize),
    /// The call finds it out, and writes it there.
    Written(Output),
    /// The call chooses the pitch, and writes it there.
    Rows {
        pitch: Output,
        height: usize,
    },
    /// The memory is another name for some that exists already.
    Inherited,
}

impl From<NewBuffer> for Output {
    fn from(buffer: NewBuffer) -> Self {
        buffer.output
    }
}

/// The address of a struct. A recording has a hash of an IPC handle in its place.
#[derive(Clone, Copy, Debug)]
pub struct StructAt(pub u64);

/// A list that a call reads.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub address: u64,
    pub count: usize,
}

impl Call<'_> {
    /// Nothing if its address is null.
    pub fn read<T: Argument>(self, at: StructAt) -> Option<T> {
        self.pointees.read(at.0)
    }

    /// Nothing if it has items and its address is null.
    pub fn read_items<T: Argument>(self, items: Items) -> Option<Vec<T>> {
        self.pointees.read_list(items.address, items.count)
    }

    pub fn default_stream(self) -> Stream {
        if self.function.description().is_per_thread { Stream::PER_THREAD } else { Stream::DEFAULT }
    }

    pub fn stream(self, position: usize) -> Stream {
        Some(self.value::<Stream>(position))
            .filter(|&stream| stream != Stream::DEFAULT)
            .unwrap_or(self.default_stream())
    }

    pub fn items(self, position: usize) -> Items {
        let Type::List { count, .. } = self.kind(position) else {
            unreachable!("the generator has seen its type")
        };
        let bits = self.kind(count).scalar().map_or(0, |scalar| scalar.decode(self.words[count]));
        Items { address: self.words[position], count: bits as usize }
    }

    pub fn value<T: FromWord>(self, position: usize) -> T {
        T::from_word(self.words[position])
    }

    /// Each of its arguments that is the address of some bytes, with what the call does to them.
    pub fn all_bytes(self) -> impl Iterator<Item = (Direction, Bytes)> {
        let parameters = self.function.description().parameters.iter().enumerate();
        parameters.filter_map(move |(position, parameter)| match parameter.kind {
            Type::Bytes(direction, _) => Some((direction, self.bytes(position))),
            _ => None,
        })
    }

    pub(super) fn bytes(self, position: usize) -> Bytes {
        let Type::Bytes(_, extent) = self.kind(position) else {
            unreachable!("the generator has seen its type")
        };
        let read = |quantity| match quantity {
            Quantity::Fixed(number) => number,
            Quantity::Given(position) => self.value(position),
        };
        Bytes {
            address: self.value::<usize>(position).wrapping_add(read(extent.offset)),
            element: extent.element,
            width: read(extent.count).saturating_mul(extent.element),
            height: read(extent.height),
            depth: 1,
            pitch: read(extent.pitch),
            layer_height: None,
        }
    }

    pub(super) fn output(self, position: usize) -> Output {
        Output { position, address: self.value(position) }
    }

    pub(super) fn new_buffer(self, position: usize) -> NewBuffer {
        let Some(Type::Buffer(memory, size)) = self.kind(position).output() else {
            unreachable!("the generator has seen its type")
        };
        let size = match size {
            BufferSize::Given(at) if self.kind(at).output().is_some() => Size::Written(self.output(at)),
            BufferSize::Given(at) => Size::Given(self.value(at)),
            BufferSize::Product(pitch, height) => {
                Size::Rows { pitch: self.output(pitch), height: self.value(height) }
            }
            BufferSize::RestOf(_) | BufferSize::SizeBehind(_) | BufferSize::SizeOf(_) => Size::Inherited,
        };
        NewBuffer { output: self.output(position), memory, size }
    }

    pub(super) fn struct_at(self, position: usize) -> StructAt {
        StructAt(self.words[position])
    }

    fn kind(self, position: usize) -> Type {
        self.function.description().parameters[position].kind
    }
}
