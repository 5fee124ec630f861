//! Works out, before the first step, where in a [`Block`] each of a call's values goes.

use libffi::middle::Type;

use super::operand::{Block, Content, Operand, Staged};
use crate::api::Vendor;
use crate::expr::{Place, Scalar};
use crate::program::{Argument, CValue, Elements, KernelArgument, Part, WordType};

const WORD: usize = size_of::<u64>();

pub struct Layout<'a> {
    block: Block,
    vendor: Vendor,
    /// Prepares a value that fits a word.
    operand: &'a mut dyn FnMut(&'static Argument) -> Operand,
}

impl<'a> Layout<'a> {
    pub fn new(vendor: Vendor, operand: &'a mut dyn FnMut(&'static Argument) -> Operand) -> Self {
        Self { block: Block::default(), vendor, operand }
    }

    /// Nothing unless the argument is the address of something that a block holds.
    pub fn of_argument(mut self, argument: &'static Argument) -> Option<Block> {
        self.append_pointee(argument)?;
        Some(self.block)
    }

    /// As libffi takes them: first the address of each argument. It also gives the offset of the result.
    pub fn of_stated_call(
        mut self,
        arguments: &[&'static CValue],
        result: Option<&'static CValue>,
    ) -> (Block, usize) {
        self.reserve(WORD * arguments.len());
        for (position, argument) in arguments.iter().enumerate() {
            let offset = self.append(argument);
            self.block.contents.push((WORD * position, Content::Address(offset)));
        }
        let result = match result {
            Some(value) => self.append(value),
            None => self.reserve(WORD),
        };
        (self.block, result)
    }

    /// Gives its offset.
    fn append_pointee(&mut self, argument: &'static Argument) -> Option<usize> {
        Some(match argument {
            Argument::Copy(value) | Argument::Reference(value) => self.append(value),
            Argument::KernelArguments(values) => self.append_kernel_arguments(values),
            Argument::PackedArguments(values) => self.append_packed(values),
            // Whole words are passed where they lie.
            Argument::Elements(elements) if elements.scalar.bytes() < WORD => self.append_narrow(*elements),
            _ => return None,
        })
    }

    fn append_narrow(&mut self, Elements { first, length, scalar, is_output }: Elements) -> usize {
        let start = self.reserve(length as usize * scalar.bytes());
        let slots = (start..).step_by(scalar.bytes()).zip((0..length).map(|index| first.after(index)));
        for (offset, slot) in slots {
            if is_output {
                self.block.saves.push((offset, scalar, Box::leak(Box::new(Place::Slot(slot)))));
            } else {
                self.block
                    .contents
                    .push((offset, Content::Word(scalar.bytes(), Operand::Loaded { slot, offset: 0 })));
            }
        }
        start
    }

    /// The address of each value, and a null.
    fn append_kernel_arguments(&mut self, values: &'static [KernelArgument]) -> usize {
        let list = self.reserve(WORD * (values.len() + 1));
        for (index, value) in values.iter().enumerate() {
            let offset = self.reserve(value.extent().bytes);
            self.put_kernel_argument(value, offset);
            self.block.contents.push((list + WORD * index, Content::Address(offset)));
        }
        list
    }

    /// A launch's `extra`: a key and an address for the values, the same for their size, and a key that ends the list.
    fn append_packed(&mut self, values: &'static [KernelArgument]) -> usize {
        let (list, size) = (self.reserve(5 * WORD), self.reserve(WORD));
        let (offsets, end) = KernelArgument::pack(values);
        let start = self.reserve(end);
        for (value, offset) in values.iter().zip(offsets) {
            self.put_kernel_argument(value, start + offset);
        }
        let known = |word: usize| Content::Word(WORD, Operand::Known(word as u64));
        let entries = [
            known(1),
            Content::Address(start),
            known(2),
            Content::Address(size),
            known(self.vendor.pick(3, 0)),
        ];
        self.block.contents.extend((list..).step_by(WORD).zip(entries).chain([(size, known(end))]));
        list
    }

    fn put_kernel_argument(&mut self, argument: &'static KernelArgument, start: usize) {
        let word =
            |word: &WordType, value| Content::Word(word.bytes(), Operand::Staged(Staged::Value(value)));
        match argument {
            KernelArgument::Word(kind, value) => self.block.contents.push((start, word(kind, value))),
            KernelArgument::Struct(it) => {
                let contents = it.parts.iter().map(|(offset, part)| match part {
                    Part::Word(kind, value) => (start + offset, word(kind, value)),
                    Part::Bytes(bytes) => (start + offset, Content::Constant(bytes)),
                });
                self.block.contents.extend(contents);
            }
        }
    }

    /// Whole words, since libffi reads and writes those. A function may count on `malloc`'s alignment.
    fn reserve(&mut self, bytes: usize) -> usize {
        let offset = self.block.bytes.next_multiple_of(size_of::<u128>());
        self.block.bytes = offset + bytes.next_multiple_of(WORD);
        offset
    }

    fn append(&mut self, value: &'static CValue) -> usize {
        let offset = self.reserve(value.size() as usize);
        self.put(value, offset);
        offset
    }

    fn put(&mut self, value: &'static CValue, offset: usize) {
        let (scalar, argument, save) = match value {
            CValue::Number { scalar, value, save } => (*scalar, value, save),
            CValue::Pointer { value, save } => (Scalar::U64, value, save),
            CValue::Bytes { from, .. } => {
                return self
                    .block
                    .contents
                    .extend(from.as_deref().map(|region| (offset, Content::Bytes(region))));
            }
            CValue::List(list) => {
                let offsets = (offset..).step_by(list.stride as usize);
                return list.items.iter().zip(offsets).for_each(|(item, offset)| self.put(item, offset));
            }
            CValue::Struct(it) => {
                self.block.contents.extend(it.from.map(|first| (offset, Content::Held(first, it.size))));
                return it
                    .fields
                    .iter()
                    .for_each(|field| self.put(&field.value, offset + field.offset as usize));
            }
        };
        self.block.saves.extend(save.as_ref().map(|place| (offset, scalar, place)));
        let content = match self.append_pointee(argument) {
            Some(pointee) => Content::Address(pointee),
            None => Content::Word(scalar.bytes(), (self.operand)(argument)),
        };
        self.block.contents.push((offset, content));
    }
}

/// A lasting copy of a block, if it has only constants and nothing is read back from it.
pub fn as_constant(block: &Block) -> Option<u64> {
    let mut words = vec![0u64; block.bytes / WORD];
    for (offset, content) in &block.contents {
        let Content::Word(bytes, Operand::Known(word)) = content else { return None };
        // Each field is aligned to its size, so none straddles a word.
        words[offset / WORD] |= (word & u64::MAX >> (64 - 8 * bytes)) << (8 * (offset % WORD));
    }
    block.saves.is_empty().then(|| words.leak().as_ptr() as u64)
}

pub fn ffi_type(value: &CValue) -> Type {
    match value {
        CValue::Number { scalar, .. } => match scalar {
            Scalar::U8 => Type::u8(),
            Scalar::I8 => Type::i8(),
            Scalar::U16 => Type::u16(),
            Scalar::I16 => Type::i16(),
            Scalar::U32 => Type::u32(),
            Scalar::I32 => Type::i32(),
            Scalar::U64 => Type::u64(),
            Scalar::I64 => Type::i64(),
            Scalar::F16 | Scalar::Bf16 => unreachable!("a `call` step refuses them"),
            Scalar::F32 => Type::f32(),
            Scalar::F64 => Type::f64(),
        },
        CValue::Pointer { .. } => Type::pointer(),
        CValue::Bytes { size, .. } => Type::structure((0..*size).map(|_| Type::u8())),
        CValue::List(_) => unreachable!("a `call` step has no lists"),
        CValue::Struct(it) => Type::structure(it.fields.iter().map(|field| ffi_type(&field.value))),
    }
}
