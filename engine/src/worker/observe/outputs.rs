//! Finds what a call writes before the first step, and shows it after each success in words that no run changes.
//!
//! It reads only memory that the runner has laid out for the call, since any other address may be wrong on purpose.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::api::constants::Enumeration;
use crate::api::{Direction, Release, Returns, Scalar, StructKind, Type};
use crate::board::Digest;
use crate::program::{Argument, CValue, Call, Callee};
use crate::worker::host_memory::{HostMemory, text_at};

const WORD: u32 = size_of::<u64>() as u32;
/// Where systems put a process's memory and a device's.
pub const LIKELY_ADDRESSES: Range<u64> = 1 << 33..1 << 48;
/// A longer list ends in a hash.
const MOST_ITEMS_SHOWN: usize = 16;

pub struct Output {
    name: String,
    /// The position of the argument that leads to it. Without one, what the function returns does.
    argument: Option<usize>,
    /// Each is added to the address so far. All but the last give the place of the next address.
    offsets: Vec<u32>,
    shape: Shape,
}

enum Shape {
    Number(Scalar),
    /// A number, in a word that may hold an address instead. That word starts so many bytes before it.
    NumberOrAddress(Scalar, u32),
    Member(&'static Enumeration),
    Address,
    /// The address of text.
    Text,
    /// Room for text, of so many bytes.
    Chars(u32),
    /// The count is the value of an argument, and at most `room`.
    List {
        item: Box<Shape>,
        stride: u32,
        room: u32,
        count: Option<Count>,
    },
    Fields(Vec<(String, u32, Shape)>),
}

#[derive(Clone, Copy)]
struct Count {
    position: usize,
    scalar: Scalar,
    is_behind_pointer: bool,
}

/// What a call has left.
pub struct Left<'a> {
    /// A word for each argument.
    pub arguments: &'a [u64],
    /// What it returned, or for a `call` step with a plain result the address of that.
    pub result: u64,
    pub release: Release,
}

pub fn find(call: &Call, release: Release) -> Vec<Output> {
    let mut finder = Finder { release, outputs: Vec::new() };
    let parameters = call.function().map_or(&[][..], |function| function.description().parameters);
    for (position, argument) in call.arguments.iter().enumerate() {
        let argument = argument.unwrapped();
        match parameters.get(position) {
            Some(parameter) if parameter.is_unsteady => {}
            Some(parameter) => match finder.described(call, parameter.kind, room_behind(argument)) {
                Some(shape) => finder.add(parameter.name.to_owned(), Some(position), vec![0], shape),
                None if is_written(parameter.kind.inner()) => {
                    finder.stated_behind(parameter.name, position, argument)
                }
                None => {}
            },
            None => finder.stated_behind(&format!("args[{position}]"), position, argument),
        }
    }
    match (&call.callee, call.returns()) {
        (Callee::Stated(stated), _) if let Some(result) = &stated.result => {
            finder.stated("returned".to_owned(), None, vec![0], result)
        }
        (_, Returns::Struct(kind)) => {
            finder.add("returned".to_owned(), None, vec![0], finder.fields(kind, Unions::Shown))
        }
        _ => {}
    }
    finder.outputs
}

fn is_written(kind: Option<Type>) -> bool {
    kind.is_some_and(|kind| kind.output().is_some())
}

/// How many bytes the runner has laid out at an argument's address.
pub fn room_behind(argument: &Argument) -> u32 {
    match argument {
        Argument::Output(_) | Argument::Exchanged(..) => WORD,
        Argument::Reference(value) => value.size(),
        Argument::Elements(elements) => elements.length * elements.scalar.bytes() as u32,
        // The planner has seen that it is the struct which the call takes.
        Argument::Held(_) => u32::MAX,
        _ => 0,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Unions {
    Shown,
    LeftOut,
}

struct Finder {
    release: Release,
    outputs: Vec<Output>,
}

impl Finder {
    /// Each field of a struct is an output of its own.
    fn add(&mut self, name: String, argument: Option<usize>, offsets: Vec<u32>, shape: Shape) {
        let Shape::Fields(fields) = shape else {
            return self.outputs.push(Output { name, argument, offsets, shape });
        };
        for (path, offset, shape) in fields {
            self.add(format!("{name}.{path}"), argument, moved(&offsets, offset), shape);
        }
    }

    /// What the call writes through a parameter.
    fn described(&self, call: &Call, kind: Type, room: u32) -> Option<Shape> {
        let count = |position: usize| {
            let kind = call.function()?.description().parameters[position].kind;
            let scalar = kind.output().unwrap_or(kind).scalar()?;
            let is_behind_pointer = kind.output().is_some();
            let is_readable = !is_behind_pointer || room_behind(call.arguments[position].unwrapped()) > 0;
            is_readable.then_some(Count { position, scalar, is_behind_pointer })
        };
        match kind {
            _ if room == 0 => None,
            Type::Chars(_) => Some(Shape::Chars(room)),
            Type::List { direction: Direction::Out, of, count: position } => {
                let (item, stride) = (Box::new(self.shape(*of)?), of.size(self.release));
                Some(Shape::List { item, stride, room: room / stride, count: Some(count(position)?) })
            }
            Type::Pointer { is_used_later: true, .. } => None,
            // What its unions hold is the scenario's own.
            Type::Pointer { direction: Direction::Inout, to: &Type::Struct(kind), .. } => {
                (kind.layout(self.release).size <= room).then(|| self.fields(kind, Unions::LeftOut))
            }
            _ => match (kind.output()?, call.resolved(kind.output()?, self.release)) {
                // It is what the description gives for an attribute that it does not know.
                (Type::HeldBy(_), Type::Number(number)) if number.scalar == Scalar::U64 && room >= WORD => {
                    Some(Shape::NumberOrAddress(Scalar::U64, 0))
                }
                (_, Type::Array(of, length)) => {
                    self.shape(Type::Array(of, length.min(room / of.size(self.release))))
                }
                (_, written) => self.shape(written).filter(|_| written.size(self.release) <= room),
            },
        }
    }

    fn shape(&self, kind: Type) -> Option<Shape> {
        Some(match kind {
            Type::Descriptor => return None,
            _ if let Some(kind) = kind.as_struct() => self.fields(kind, Unions::Shown),
            Type::Array(_, length) if kind.is_text_field() => Shape::Chars(length),
            Type::Array(of, room) => Shape::List {
                item: Box::new(self.shape(*of)?),
                stride: of.size(self.release),
                room,
                count: None,
            },
            Type::Enum(enumeration) if !enumeration.is_flags => Shape::Member(enumeration),
            Type::Text => Shape::Text,
            _ => kind.scalar().map_or(Shape::Address, Shape::Number),
        })
    }

    fn fields(&self, kind: StructKind, unions: Unions) -> Shape {
        let mut leaves = kind.leaves(self.release);
        leaves.retain(|leaf| !kind.is_ipc_handle() && !leaf.field.is_unsteady && !leaf.field.is_padding());
        let extents =
            Vec::from_iter(leaves.iter().map(|it| it.offset..it.offset + it.kind.size(self.release)));
        let fields = leaves.iter().zip(&extents).filter_map(|(leaf, own)| {
            let rivals = extents.iter().filter(|other| other.start < own.end && own.start < other.end);
            // Nothing says which member of a union is in use.
            let shape = match self.shape(leaf.kind)? {
                shape if rivals.count() == 1 => shape,
                _ if unions == Unions::LeftOut => return None,
                Shape::Number(_) | Shape::Member(_) => {
                    Shape::NumberOrAddress(leaf.kind.scalar()?, leaf.offset % WORD)
                }
                Shape::Address | Shape::Text => Shape::Address,
                _ => return None,
            };
            Some((leaf.path.clone(), leaf.offset, shape))
        });
        Shape::Fields(fields.collect())
    }

    /// All that an argument points at, where only the step says what that is.
    fn stated_behind(&mut self, name: &str, position: usize, argument: &Argument) {
        if let Argument::Reference(value) = argument {
            self.stated(name.to_owned(), Some(position), vec![0], value);
        }
    }

    fn stated(&mut self, name: String, argument: Option<usize>, offsets: Vec<u32>, value: &CValue) {
        match value {
            CValue::Number { scalar, .. } if scalar.bytes() == WORD as usize => {
                self.add(name, argument, offsets, Shape::NumberOrAddress(*scalar, 0))
            }
            CValue::Number { scalar, .. } => self.add(name, argument, offsets, Shape::Number(*scalar)),
            CValue::Pointer { value: Argument::Reference(inner), .. } => {
                self.stated(name, argument, [&offsets[..], &[0]].concat(), inner)
            }
            CValue::Pointer { .. } => self.add(name, argument, offsets, Shape::Address),
            CValue::Struct(it) => {
                for (index, field) in it.fields.iter().enumerate() {
                    self.stated(
                        format!("{name}.{index}"),
                        argument,
                        moved(&offsets, field.offset),
                        &field.value,
                    );
                }
            }
            CValue::List(list) => {
                for (index, item) in (0..).zip(&list.items) {
                    self.stated(
                        format!("{name}[{index}]"),
                        argument,
                        moved(&offsets, index * list.stride),
                        item,
                    );
                }
            }
            CValue::Bytes { .. } => {}
        }
    }
}

fn moved(offsets: &[u32], by: u32) -> Vec<u32> {
    let mut offsets = offsets.to_vec();
    *offsets.last_mut().expect("each output has an offset") += by;
    offsets
}

pub fn show(call: &Call, outputs: &[Output], left: &Left) -> BTreeMap<String, String> {
    let mut shown = BTreeMap::from_iter(outputs.iter().filter_map(|output| {
        let mut address = output.argument.map_or(left.result, |position| left.arguments[position]);
        let (last, on_the_way) = output.offsets.split_last()?;
        for &offset in on_the_way {
            address = number_at(Some(address).filter(|&it| it != 0)? + u64::from(offset), Scalar::U64);
        }
        let address = Some(address).filter(|&it| it != 0)? + u64::from(*last);
        Some((output.name.clone(), output.shape.show(address, left)))
    }));
    let returned = match call.returns() {
        Returns::Count | Returns::Number => Some(Scalar::I64.show(left.result)),
        Returns::Text => Some(show_text(left.result)),
        Returns::Handle(_) => Some(show_address(left.result)),
        _ => None,
    };
    shown.extend(returned.map(|value| ("returned".to_owned(), value)));
    shown
}

impl Shape {
    fn show(&self, address: u64, left: &Left) -> String {
        match *self {
            Self::NumberOrAddress(_, before)
                if LIKELY_ADDRESSES.contains(&number_at(address - u64::from(before), Scalar::U64)) =>
            {
                "perhaps an address".to_owned()
            }
            Self::Number(scalar) | Self::NumberOrAddress(scalar, _) => {
                scalar.show(number_at(address, scalar))
            }
            Self::Member(enumeration) => {
                let (scalar, number) = (enumeration.scalar(), number_at(address, enumeration.scalar()));
                let name =
                    enumeration.member_with(number, left.release).and_then(|member| member.names().next());
                name.map_or_else(|| scalar.show(number), str::to_owned)
            }
            Self::Address => show_address(number_at(address, Scalar::U64)),
            Self::Text => show_text(number_at(address, Scalar::U64)),
            Self::Chars(room) => {
                let bytes = (address..address + u64::from(room)).map(|at| number_at(at, Scalar::U8) as u8);
                format!("{:?}", String::from_utf8_lossy(&Vec::from_iter(bytes.take_while(|&byte| byte != 0))))
            }
            Self::List { ref item, stride, room, count } => {
                let count = count.map_or(room.into(), |count| count.value(left).min(room.into()));
                show_list(
                    (0..count).map(|index| item.show(address + index * u64::from(stride), left)).collect(),
                )
            }
            Self::Fields(ref fields) => {
                let field = |(name, offset, shape): &(String, u32, Self)| {
                    format!("{name}: {}", shape.show(address + u64::from(*offset), left))
                };
                format!("{{{}}}", Vec::from_iter(fields.iter().map(field)).join(", "))
            }
        }
    }
}

impl Count {
    fn value(self, left: &Left) -> u64 {
        let word = left.arguments[self.position];
        if self.is_behind_pointer { number_at(word, self.scalar) } else { self.scalar.decode(word) }
    }
}

fn show_list(items: Vec<String>) -> String {
    match items.split_at_checked(MOST_ITEMS_SHOWN) {
        Some((first, rest @ [_, ..])) => {
            let hash = rest.iter().fold(Digest::default(), |hash, item| hash.text(item));
            format!("[{}, and {} more with hash {hash}]", first.join(", "), rest.len())
        }
        _ => format!("[{}]", items.join(", ")),
    }
}

fn show_address(address: u64) -> String {
    if address == 0 { "null" } else { "not null" }.to_owned()
}

fn show_text(address: u64) -> String {
    if address == 0 { show_address(address) } else { format!("{:?}", text_at(address)) }
}

pub fn number_at(address: u64, scalar: Scalar) -> u64 {
    let mut bytes = [0; WORD as usize];
    HostMemory { address, bytes: scalar.bytes() as u64 }.read(0, &mut bytes[..scalar.bytes()]);
    scalar.decode(u64::from_le_bytes(bytes))
}
