//! Reads the type of a parameter or a field.

use std::collections::HashMap;

use crate::syntax::{Entry, Phrase, Result, Term};

/// The name in a description, the name in C, and the type in Rust.
const NUMBERS: [(&str, &str, &str); 14] = [
    ("char", "char", "u8"),
    ("uint8_t", "unsigned char", "u8"),
    ("uint16_t", "unsigned short", "u16"),
    ("int", "int", "i32"),
    ("unsigned", "unsigned int", "u32"),
    ("uint32_t", "uint32_t", "u32"),
    ("long", "long", "i64"),
    ("long long", "long long", "i64"),
    ("off_t", "off_t", "i64"),
    ("ssize_t", "ssize_t", "i64"),
    ("uint64_t", "uint64_t", "u64"),
    ("unsigned long long", "unsigned long long", "u64"),
    ("size_t", "size_t", "usize"),
    ("float", "float", "f32"),
];

/// The types that are one word: that word, the variant of `api::Type`, and the type in Rust.
const PLAIN: [(&str, &str, &str); 15] = [
    ("device", "Device", "i32"),
    ("descriptor", "Descriptor", "i32"),
    ("reserved", "Reserved", "u32"),
    ("status", "Status", "i32"),
    ("address", "Address", "usize"),
    ("text", "Text", "Text"),
    ("kernel_name", "KernelName", "Text"),
    ("data_path", "DataPath", "Text"),
    ("image_path", "ImagePath", "Text"),
    ("image", "Image", "usize"),
    ("host_stub", "HostStub", "HostStub"),
    ("any_kernel", "AnyKernel", "usize"),
    ("symbol", "Symbol", "DeviceSymbol"),
    ("host_function", "HostFunction", "HostFunction"),
    ("stream_callback", "StreamCallback", "StreamCallback"),
];

/// How an effect takes a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Number,
    /// As its Rust type, which wraps a word.
    Word,
    Bytes,
    Output,
    NewBuffer,
    /// As the address of a struct.
    Struct,
    /// As the address and the count of a list that the call reads.
    Items,
}

#[derive(Clone)]
pub struct Type {
    /// An expression for its `api::Type`.
    pub described: String,
    pub rust: String,
    pub operand: Operand,
}

impl Type {
    fn word(described: String, rust: &str) -> Self {
        let is_number = NUMBERS.iter().any(|&(.., number)| number == rust);
        Self {
            described,
            rust: rust.to_owned(),
            operand: if is_number { Operand::Number } else { Operand::Word },
        }
    }
}

/// The handles, enums and structs that entries declare.
pub struct Types(HashMap<String, Type>);

/// An expression for its `api::Number`, and its type in Rust.
pub fn number(word: &str) -> Option<(String, &'static str)> {
    let &(_, c_name, rust) = NUMBERS.iter().find(|(name, ..)| *name == word)?;
    let scalar = if rust == "usize" { "U64".to_owned() } else { rust.to_uppercase() };
    Some((format!("Number {{ c_name: {c_name:?}, scalar: Scalar::{scalar} }}"), rust))
}

/// `wait_for_event` as `WaitForEvent`.
pub fn camel_case(word: &str) -> String {
    let capitalized = |part: &str| {
        let mut letters = part.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    word.split('_').map(capitalized).collect()
}

/// The index of the parameter that a term names.
pub fn position(name: &Term, siblings: &[&Phrase]) -> Result<usize> {
    let found = siblings.iter().position(|sibling| sibling.label.as_ref() == Some(&name.word));
    found.map_or_else(|| name.fault(format!("`{}` is no parameter", name.word)), Ok)
}

impl Types {
    pub fn declared_in(entries: &[Entry]) -> Result<Self> {
        let mut types = HashMap::new();
        for Entry { kind, head, .. } in entries {
            let name = &head.word;
            let declared = match kind.as_str() {
                "handle" => Type::word(format!("Type::Handle(HandleKind::{name})"), name),
                "enum" | "flags" => {
                    let integer = head.arguments.first().and_then(|it| number(&it.first().word));
                    Type::word(
                        format!("Type::Enum(&constants::{name}::TYPE)"),
                        integer.map_or("i32", |it| it.1),
                    )
                }
                "struct" | "union" => Type {
                    operand: Operand::Struct,
                    ..Type::word(format!("Type::Struct(StructKind::{name})"), name)
                },
                _ => continue,
            };
            if types.insert(name.clone(), declared).is_some() {
                return head.fault(format!("`{name}` is declared twice"));
            }
        }
        Ok(Self(types))
    }

    pub fn is_struct(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|it| it.operand == Operand::Struct)
    }

    /// `siblings` are the function's parameters, or the struct's fields, which a type may name.
    pub fn read(&self, phrase: &Phrase, siblings: &[&Phrase]) -> Result<Type> {
        let (direction, target, modifiers) = match &phrase.terms[..] {
            [first, target, modifiers @ ..]
                if ["in", "out", "inout", "watched", "named"].contains(&first.word.as_str()) =>
            {
                (first, target, modifiers)
            }
            [only, modifiers @ ..]
                if modifiers
                    .iter()
                    .all(|it| ["const", "untyped", "unsteady"].contains(&it.word.as_str())) =>
            {
                return self.value(only, siblings);
            }
            _ => return phrase.first().fault("expected a type, after a direction if it is a pointer"),
        };
        let modifier = |word: &str| modifiers.iter().find(|modifier| modifier.word == word);
        let known = ["const", "not_const", "after", "later", "unsteady"];
        if let Some(unknown) = modifiers.iter().find(|modifier| !known.contains(&modifier.word.as_str())) {
            return unknown.fault(format!("expected one of {known:?}"));
        }
        let direction_code = format!("Direction::{}", camel_case(&direction.word));
        if let Some(extent) = extent(target, modifier("after"), siblings)? {
            let described = format!("Type::Bytes({direction_code}, &{extent})");
            return Ok(Type { operand: Operand::Bytes, ..Type::word(described, "usize") });
        }
        if target.word == "list" {
            let [of, count] = &target.arguments[..] else {
                return target.fault("expected list(type, count)");
            };
            let (of, count) = (self.read(of, siblings)?, position(count.first(), siblings)?);
            let described = format!(
                "Type::List {{ direction: {direction_code}, of: kept({}), count: {count} }}",
                of.described
            );
            let operand = if direction.word == "in" { Operand::Items } else { Operand::Output };
            return Ok(Type { described, rust: format!("List<{}>", of.rust), operand });
        }
        if target.word == "chars" {
            let described = format!("Type::Chars({})", position(target.takes(["size"])?[0], siblings)?);
            return Ok(Type { described, rust: "List<u8>".to_owned(), operand: Operand::Output });
        }
        let to = self.value(target, siblings)?;
        let described = format!(
            "Type::Pointer {{ direction: {direction_code}, to: kept({}), is_used_later: {} }}",
            to.described,
            modifier("later").is_some()
        );
        let (wrapper, operand) = match (direction.word.as_str(), to.operand) {
            ("in", _) => ("In", Operand::Struct),
            ("out", Operand::NewBuffer) => ("Out", Operand::NewBuffer),
            ("out" | "inout", _) => ("Out", Operand::Output),
            _ => return direction.fault("only bytes, elements and rows are watched or named"),
        };
        Ok(Type { described, rust: format!("{wrapper}<{}>", to.rust), operand })
    }

    pub fn value(&self, term: &Term, siblings: &[&Phrase]) -> Result<Type> {
        let word = term.word.as_str();
        if let Some((number, rust)) = number(word) {
            return Ok(Type::word(format!("Type::Number({number})"), rust));
        }
        if let Some((_, variant, rust)) = PLAIN.iter().find(|(name, ..)| *name == word) {
            return Ok(Type::word(format!("Type::{variant}"), rust));
        }
        match word {
            "array" => {
                let [element, length] = term.takes(["type", "length"])?;
                let (element, length) = (self.value(element, siblings)?, &length.word);
                let described = format!("Type::Array(kept({}), {length})", element.described);
                Ok(Type::word(described, &format!("[{}; {length}]", element.rust)))
            }
            "buffer" => {
                let [memory, size] = term.takes(["memory", "size"])?;
                let size = match size.word.as_str() {
                    "product" => {
                        let [pitch, height] = size.takes(["pitch", "height"])?;
                        format!("Product({}, {})", position(pitch, siblings)?, position(height, siblings)?)
                    }
                    "rest_of" | "size_behind" | "size_of" => {
                        let [other] = size.takes(["parameter"])?;
                        format!("{}({})", camel_case(&size.word), position(other, siblings)?)
                    }
                    _ => format!("Given({})", position(size, siblings)?),
                };
                let described =
                    format!("Type::Buffer(Memory::{}, BufferSize::{size})", camel_case(&memory.word));
                Ok(Type { operand: Operand::NewBuffer, ..Type::word(described, "usize") })
            }
            "pitched" => {
                let described = format!("Type::Pitched({})", position(term.takes(["extent"])?[0], siblings)?);
                Ok(Type::word(described, "PitchedPtr"))
            }
            "lent" => {
                let [of, count] = term.takes(["type", "count"])?;
                let (of, count) = (self.value(of, siblings)?, position(count, siblings)?);
                Ok(Type::word(
                    format!("Type::Lent {{ of: kept({}), count: {count} }}", of.described),
                    &format!("List<{}>", of.rust),
                ))
            }
            "held_by" | "kernel_arguments" | "launch_extra" | "callback_data" => {
                let [other] = term.takes(["parameter"])?;
                Ok(Type::word(format!("Type::{}({})", camel_case(word), position(other, siblings)?), "usize"))
            }
            _ => self.0.get(word).cloned().map_or_else(|| term.fault(format!("unknown type `{word}`")), Ok),
        }
    }
}

/// An expression for an `api::Extent`, if the term is one.
fn extent(term: &Term, after: Option<&Term>, siblings: &[&Phrase]) -> Result<Option<String>> {
    let quantity = |term: &Term| match term.integer() {
        Some(number) => Ok(format!("Quantity::Fixed({number})")),
        None => position(term, siblings).map(|position| format!("Quantity::Given({position})")),
    };
    let fixed = |number: u64| format!("Quantity::Fixed({number})");
    let (count, element, height, pitch) = match term.word.as_str() {
        "bytes" => (quantity(term.takes(["size"])?[0])?, "1", fixed(1), fixed(0)),
        "elements" => {
            let [count, element] = term.takes(["count", "size of one"])?;
            (quantity(count)?, element.word.as_str(), fixed(1), fixed(0))
        }
        "rows" if term.arguments.len() == 4 => {
            let [count, height, pitch, element] = term.takes(["count", "height", "pitch", "size of one"])?;
            (quantity(count)?, element.word.as_str(), quantity(height)?, quantity(pitch)?)
        }
        "rows" => {
            let [width, height, pitch] = term.takes(["width", "height", "pitch"])?;
            (quantity(width)?, "1", quantity(height)?, quantity(pitch)?)
        }
        _ => return Ok(None),
    };
    let offset = match after {
        Some(after) => quantity(after.takes(["offset"])?[0])?,
        None => fixed(0),
    };
    Ok(Some(format!(
        "Extent {{ offset: {offset}, count: {count}, element: {element}, height: {height}, pitch: {pitch} }}"
    )))
}
