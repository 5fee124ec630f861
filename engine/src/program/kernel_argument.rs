//! The types of a kernel's parameters, and the values that a launch gives them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Scalar};

/// A type whose value is one expression. It is aligned to its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WordType {
    Scalar(Scalar),
    Boolean,
    Pointer { to_const: bool },
}

impl WordType {
    pub fn bytes(self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bytes(),
            Self::Boolean => 1,
            Self::Pointer { .. } => size_of::<usize>(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub bytes: usize,
    pub alignment: usize,
}

/// What a compiler says of a parameter, or of a member of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParameterType {
    Word(WordType),
    /// Each member has its offset.
    Struct {
        extent: Extent,
        members: Vec<(usize, Self)>,
    },
    Array {
        extent: Extent,
        length: usize,
        element: Box<Self>,
    },
    /// A struct, a union or the like, whose members the compiler does not tell.
    Opaque(Extent),
}

impl ParameterType {
    pub fn extent(&self) -> Extent {
        match self {
            Self::Word(word) => Extent { bytes: word.bytes(), alignment: word.bytes() },
            Self::Struct { extent, .. } | Self::Array { extent, .. } | Self::Opaque(extent) => *extent,
        }
    }

    /// Whether the two have one size, and the same offsets as far as both are known.
    pub fn is_laid_out_like(&self, other: &Self) -> bool {
        let is_alike_inside = match (self, other) {
            (Self::Struct { members, .. }, Self::Struct { members: others, .. }) => {
                let mut pairs = members.iter().zip(others);
                pairs
                    .all(|((at, member), (other_at, other))| at == other_at && member.is_laid_out_like(other))
            }
            (Self::Array { element, .. }, Self::Array { element: other, .. }) => {
                element.is_laid_out_like(other)
            }
            _ => true,
        };
        is_alike_inside && self.extent().bytes == other.extent().bytes
    }
}

impl fmt::Display for ParameterType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(WordType::Scalar(scalar)) => formatter.write_str(scalar.name()),
            Self::Word(WordType::Boolean) => formatter.write_str("bool"),
            Self::Word(WordType::Pointer { to_const: true }) => formatter.write_str("const pointer"),
            Self::Word(WordType::Pointer { to_const: false }) => formatter.write_str("pointer"),
            Self::Struct { members, .. } => {
                let members = Vec::from_iter(members.iter().map(|(_, member)| member.to_string()));
                write!(formatter, "[{}]", members.join(", "))
            }
            Self::Array { length, element, .. } => write!(formatter, "[{length} of {element}]"),
            Self::Opaque(extent) => write!(formatter, "a struct of size {}", extent.bytes),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum KernelArgument {
    /// The value is already encoded.
    Word(WordType, Expr),
    Struct(StructArgument),
}

/// A struct with its inner structs and arrays spread out. What no part covers is zero.
#[derive(Debug, Serialize, Deserialize)]
pub struct StructArgument {
    pub extent: Extent,
    /// Each with its offset.
    pub parts: Vec<(usize, Part)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Part {
    Word(WordType, Expr),
    Bytes(Vec<u8>),
}

impl StructArgument {
    pub fn zeros(extent: Extent) -> Self {
        Self { extent, parts: Vec::new() }
    }

    pub fn put(&mut self, offset: usize, member: KernelArgument) {
        match member {
            KernelArgument::Word(word, value) => self.parts.push((offset, Part::Word(word, value))),
            KernelArgument::Struct(inner) => {
                self.parts.extend(inner.parts.into_iter().map(|(within, part)| (offset + within, part)));
            }
        }
    }
}

impl KernelArgument {
    pub fn extent(&self) -> Extent {
        match self {
            Self::Word(word, _) => ParameterType::Word(*word).extent(),
            Self::Struct(it) => it.extent,
        }
    }

    /// Itself, or each number and pointer in it.
    pub fn words(&self) -> Vec<(WordType, &Expr)> {
        match self {
            Self::Word(word, value) => vec![(*word, value)],
            Self::Struct(it) => {
                let words = it.parts.iter().filter_map(|(_, part)| match part {
                    Part::Word(word, value) => Some((*word, value)),
                    Part::Bytes(_) => None,
                });
                words.collect()
            }
        }
    }

    /// The offset of each by C's rules, as in a struct or a launch's block of arguments, and where the last one ends.
    pub fn pack(arguments: &[Self]) -> (Vec<usize>, usize) {
        let (mut offsets, mut end) = (Vec::new(), 0usize);
        for Extent { bytes, alignment } in arguments.iter().map(Self::extent) {
            let offset = end.next_multiple_of(alignment);
            offsets.push(offset);
            end = offset + bytes;
        }
        (offsets, end)
    }
}
