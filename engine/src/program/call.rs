//! One call to a C function, whether an op, a direct call or a `call` step makes it.

use serde::{Deserialize, Serialize};

use super::{KernelArgument, Region, Steps, WordType};
use crate::api::{Backend, Function, Release, Returns, Status, StructKind, Type};
use crate::expr::{Expr, Place, Scalar, Slot, Template};

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub callee: Callee,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    pub expect: Expectation,
    /// Takes the status.
    pub status: Option<Place>,
    /// Takes whether the status was success.
    pub succeeded: Option<Place>,
    /// Takes the handle or count that the function returned.
    pub returned: Option<Place>,
    /// Whether its outputs are stored after a failure too. Otherwise their names keep what they had.
    pub saves_after_failure: bool,
    /// Run after a success: what a declaration needs besides this call.
    pub then: Steps,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Callee {
    Described(Function),
    /// That of a `call` step, each of whose arguments is an [`Argument::Copy`] and so states its type.
    Stated(Box<Stated>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Stated {
    /// An index into the program's symbols.
    pub symbol: u32,
    pub returns: Returns,
    /// What it returns, if that is a plain value. Only its type and its `save`s matter.
    pub result: Option<CValue>,
    /// The described function of that name, if its description tells what the step does.
    pub described: Option<Function>,
}

impl Call {
    /// The function whose description says what this call does.
    pub fn function(&self) -> Option<Function> {
        match &self.callee {
            Callee::Described(function) => Some(*function),
            Callee::Stated(stated) => stated.described,
        }
    }

    pub fn returns(&self) -> Returns {
        match &self.callee {
            Callee::Described(function) => function.description().returns,
            Callee::Stated(stated) => stated.returns,
        }
    }

    /// The type of an attribute's value, in place of `HeldBy`.
    pub fn resolved(&self, kind: Type, release: Release) -> Type {
        match (kind, self.function()) {
            (Type::HeldBy(position), Some(function))
                if let Type::Enum(attributes) = function.description().parameters[position].kind =>
            {
                attributes.held_by(self.arguments[position].as_constant(), release)
            }
            _ => kind,
        }
    }

    /// With those that lie in its structs and lists.
    pub fn every_argument(&self) -> impl Iterator<Item = &Argument> {
        let mut all = Vec::new();
        self.arguments.iter().for_each(|argument| argument.gather(&mut all));
        all.into_iter()
    }

    /// Where each argument's output is stored. For a struct that a variable holds, that is its first word.
    pub fn places_saved(&self) -> impl Iterator<Item = Place> {
        self.arguments.iter().filter_map(|argument| match argument.unwrapped() {
            Argument::Held(first) => Some(Place::Slot(*first)),
            argument => argument.saved_at().or(argument.saved_field()).cloned(),
        })
    }

    /// The numbers and pointers that its first kernel is given, with those in structs.
    pub fn kernel_words(&self) -> Vec<(WordType, &Expr)> {
        let found = self.every_argument().find_map(|argument| match argument {
            Argument::KernelArguments(values) | Argument::PackedArguments(values) => Some(&values[..]),
            _ => None,
        });
        found.unwrap_or_default().iter().flat_map(KernelArgument::words).collect()
    }

    /// The image and the name of the `__device__` variable that it names.
    pub fn device_variable(&self) -> Option<(u32, &str)> {
        self.every_argument().find_map(|argument| match argument {
            Argument::DeviceVariable(image, name) => Some((*image, name.as_str())),
            _ => None,
        })
    }

    /// The kernel that it names by its symbol.
    pub fn entry(&self) -> Option<EntryPoint> {
        self.every_argument().find_map(|argument| match argument {
            Argument::Symbol(entry) => Some(*entry),
            _ => None,
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Argument {
    Constant(u64),
    /// A constant, and what C source would call it.
    Named(u64, String),
    Slot(Slot),
    Value(Expr),
    /// The address of a zeroed word, which is stored after the call. The description gives its type.
    Output(Option<Place>),
    /// The same, where the word starts as this argument's.
    Exchanged(Box<Argument>, Option<Place>),
    /// The address of the text, ended by a NUL.
    Text(Template),
    /// The same, for a data path. The step fails if it leads where the case may not go.
    Path(Template),
    /// The address of a word with this value, which the runtime may read at any later time.
    Lasting(Expr),
    /// The address of this place, zeroed, which the runtime may write at any later time.
    LateOutput(Place),
    /// The struct that a variable holds from this slot on, which the call reads or fills in.
    Held(Slot),
    /// The address of an array that a variable holds.
    Elements(Elements),
    /// A value that the function gets a copy of. Its word is its address.
    Copy(Box<CValue>),
    /// The address of a value, which lasts until the call returns.
    Reference(Box<CValue>),
    /// The address of an array of pointers to these values.
    KernelArguments(Vec<KernelArgument>),
    /// The address of a launch's `extra`, which leads to these values in one block.
    PackedArguments(Vec<KernelArgument>),
    /// The address of an image's bytes, ended by a NUL in case they are PTX.
    ImageBytes(u32),
    /// The address of the path of an image's file.
    ImagePath(u32),
    /// The address of the wrapper that a compiler would register for an image.
    FatBinary(u32),
    /// The address of the entry's symbol name. It is unique to the entry, so it also stands in for a host stub.
    Symbol(EntryPoint),
    /// The same, for a `__device__` variable of that name in an image.
    DeviceVariable(u32, String),
    /// The function, of the type that the call takes, that runs the [`Self::Callback`] beside it.
    HostFunction,
    /// The host function's data: these steps, and a copy of the frames as they are now.
    Callback(Steps),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Elements {
    pub first: Slot,
    pub length: u32,
    /// What C has each as. A handle or an address is a `u64`.
    pub scalar: Scalar,
    /// Whether it starts as zeros, and takes what the call leaves there.
    pub is_output: bool,
}

impl Argument {
    /// Itself, and each that lies in its structs and lists.
    pub fn with_inner(&self) -> Vec<&Self> {
        let mut all = Vec::new();
        self.gather(&mut all);
        all
    }

    /// Each place that takes something which the call writes through it. For a struct or an array, its first word.
    pub fn places_written(&self) -> Vec<Place> {
        match self {
            Self::Output(place) | Self::Exchanged(_, place) => Vec::from_iter(place.clone()),
            Self::LateOutput(place) => vec![place.clone()],
            Self::Held(first) | Self::Elements(Elements { first, is_output: true, .. }) => {
                vec![Place::Slot(*first)]
            }
            Self::Copy(value) | Self::Reference(value) => value.places_written(),
            _ => Vec::new(),
        }
    }

    fn gather<'a>(&'a self, all: &mut Vec<&'a Self>) {
        all.push(self);
        if let Self::Copy(value) | Self::Reference(value) = self {
            value.gather(all);
        }
    }

    /// Its value, if it is a number, a handle or an address that needs no memory of the call's own.
    pub fn as_expr(&self) -> Option<Expr> {
        match self {
            Self::Constant(word) | Self::Named(word, _) => Some(Expr::Constant(*word)),
            Self::Slot(slot) => Some(Expr::Slot(*slot)),
            Self::Value(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<u64> {
        self.as_expr()?.as_constant()
    }

    /// The number or pointer inside a [`Self::Copy`] of one, and otherwise the argument itself.
    pub fn unwrapped(&self) -> &Self {
        match self {
            Self::Copy(copy)
                if let CValue::Number { value, .. } | CValue::Pointer { value, .. } = &**copy =>
            {
                value
            }
            _ => self,
        }
    }

    /// Where the first field that the call fills in is stored, if it is the address of a struct.
    pub fn saved_field(&self) -> Option<&Place> {
        let Self::Reference(target) = self else { return None };
        let CValue::Struct(it) = &**target else { return None };
        it.fields.iter().find_map(|field| field.value.save())
    }

    /// Where the one value that the call writes through it is stored.
    pub fn saved_at(&self) -> Option<&Place> {
        match self.unwrapped() {
            Self::Output(place) | Self::Exchanged(_, place) => place.as_ref(),
            Self::Reference(target) => target.save(),
            _ => None,
        }
    }
}

/// A value that the runner lays out in memory for a call. A `save` takes what is there afterwards.
#[derive(Debug, Serialize, Deserialize)]
pub enum CValue {
    /// The value is already encoded.
    Number {
        scalar: Scalar,
        value: Argument,
        save: Option<Place>,
    },
    /// An address or a handle.
    Pointer {
        value: Argument,
        save: Option<Place>,
    },
    /// A struct of one `char` array, which holds the region's bytes or else zeros.
    Bytes {
        size: u32,
        from: Option<Box<Region>>,
    },
    Struct(Struct),
    List(List),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct List {
    /// The size of one item.
    pub stride: u32,
    /// Zeros follow the items, up to this many.
    pub length: u32,
    pub items: Vec<CValue>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Struct {
    /// Nothing if a `call` step has stated it, field by field.
    pub kind: Option<StructKind>,
    pub size: u32,
    /// The variable that it starts as a copy of. Without one, it starts as zeros.
    pub from: Option<Slot>,
    pub fields: Vec<StructField>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StructField {
    /// As C writes it after the struct's name, such as `location.id`. A stated struct's fields have none.
    pub path: String,
    pub offset: u32,
    pub value: CValue,
}

impl CValue {
    /// A struct of these fields, by C's rules.
    pub fn stated_struct(values: Vec<Self>) -> Self {
        let (mut fields, mut end, mut strictest) = (Vec::new(), 0u32, 1);
        for value in values {
            let offset = end.next_multiple_of(value.alignment());
            (end, strictest) = (offset + value.size(), strictest.max(value.alignment()));
            fields.push(StructField { path: String::new(), offset, value });
        }
        Self::Struct(Struct { kind: None, size: end.next_multiple_of(strictest), from: None, fields })
    }

    /// A described struct. Each path is that of a number or a pointer in it, and the other fields are zero.
    pub fn described_struct<const COUNT: usize>(
        kind: StructKind,
        release: Release,
        given: [(&str, Argument); COUNT],
    ) -> Self {
        let fields = given.map(|(path, value)| {
            let leaf = kind.leaf(release, path).expect("every release has the fields that ops set");
            StructField {
                path: leaf.path,
                offset: leaf.offset,
                value: Self::word(leaf.kind.scalar(), value, None),
            }
        });
        Self::Struct(Struct {
            kind: Some(kind),
            size: kind.layout(release).size,
            from: None,
            fields: fields.into(),
        })
    }

    fn gather<'a>(&'a self, all: &mut Vec<&'a Argument>) {
        match self {
            Self::Number { value, .. } | Self::Pointer { value, .. } => value.gather(all),
            Self::Struct(it) => it.fields.iter().for_each(|field| field.value.gather(all)),
            Self::List(list) => list.items.iter().for_each(|item| item.gather(all)),
            Self::Bytes { .. } => {}
        }
    }

    /// As [`Argument::places_written`].
    pub fn places_written(&self) -> Vec<Place> {
        match self {
            Self::Number { value, save, .. } | Self::Pointer { value, save } => {
                save.iter().cloned().chain(value.places_written()).collect()
            }
            Self::Struct(it) => it.fields.iter().flat_map(|field| field.value.places_written()).collect(),
            Self::List(list) => list.items.iter().flat_map(Self::places_written).collect(),
            Self::Bytes { .. } => Vec::new(),
        }
    }

    /// A number of that type, or with none a pointer.
    pub fn word(scalar: Option<Scalar>, value: Argument, save: Option<Place>) -> Self {
        match scalar {
            Some(scalar) => Self::Number { scalar, value, save },
            None => Self::Pointer { value, save },
        }
    }

    /// Where a number or a pointer is stored after the call.
    pub fn save(&self) -> Option<&Place> {
        match self {
            Self::Number { save, .. } | Self::Pointer { save, .. } => save.as_ref(),
            _ => None,
        }
    }

    pub fn size(&self) -> u32 {
        match self {
            Self::Number { scalar, .. } => scalar.bytes() as u32,
            Self::Pointer { .. } => size_of::<usize>() as u32,
            Self::Bytes { size, .. } | Self::Struct(Struct { size, .. }) => *size,
            Self::List(list) => list.stride * list.length,
        }
    }

    fn alignment(&self) -> u32 {
        match self {
            Self::Number { .. } | Self::Pointer { .. } => self.size(),
            Self::Bytes { .. } => 1,
            Self::List(list) => list.items.first().map_or(1, Self::alignment),
            Self::Struct(Struct { fields, .. }) => {
                fields.iter().map(|it| it.value.alignment()).max().unwrap_or(1)
            }
        }
    }
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Self {
        match value {
            Expr::Constant(word) => Self::Constant(word),
            Expr::Slot(slot) => Self::Slot(slot),
            _ => Self::Value(value),
        }
    }
}

/// One of an image's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub image: u32,
    pub entry: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Expectation {
    Success,
    OneOf(Vec<Status>),
    /// Any status but success.
    Error,
    Any,
}

impl Expectation {
    #[inline]
    pub fn allows(&self, status: Status) -> bool {
        match self {
            Self::Success => status == Status::SUCCESS,
            Self::OneOf(statuses) => statuses.contains(&status),
            Self::Error => status != Status::SUCCESS,
            Self::Any => true,
        }
    }

    pub fn describe(&self, backend: Backend) -> String {
        match self {
            Self::Success => "success".to_owned(),
            Self::OneOf(statuses) => {
                statuses.iter().map(|status| status.name(backend)).collect::<Vec<_>>().join(" or ")
            }
            Self::Error => "an error".to_owned(),
            Self::Any => "any status".to_owned(),
        }
    }
}
