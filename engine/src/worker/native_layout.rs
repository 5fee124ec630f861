//! Works out, before the first step, where a `call`'s values go in a thread's scratch words.

use libffi::middle::Type;

use crate::api::{DynamicFunction, Missing};
use crate::expr::{Expr, Place, Scalar, Template};
use crate::program::{CValue, NativeCall, Region, Returns};

const WORD: usize = size_of::<u64>();

/// What is written at an offset before each call.
pub enum Content {
    Number(Scalar, &'static Expr),
    /// The address of another offset.
    Address(usize),
    /// The address of the text, which is rendered into the thread's buffer with this number.
    Text(usize, &'static Template),
    Bytes(&'static Region),
}

/// Offsets are in bytes. The array of the arguments' addresses is at 0.
#[derive(Default)]
pub struct Layout {
    pub bytes: usize,
    pub texts: usize,
    pub contents: Vec<(usize, Content)>,
    pub saves: Vec<(usize, Scalar, &'static Place)>,
    pub result: usize,
}

pub struct PreparedNative {
    pub call: &'static NativeCall,
    pub function: Result<DynamicFunction, Missing>,
    pub layout: Layout,
}

impl PreparedNative {
    pub fn new(call: &'static NativeCall, address: Result<usize, Missing>) -> Self {
        let mut layout = Layout { bytes: WORD * call.arguments.len(), ..Layout::default() };
        for (position, argument) in call.arguments.iter().enumerate() {
            let offset = layout.append(argument);
            layout.contents.push((WORD * position, Content::Address(offset)));
        }
        layout.result = match &call.returns {
            Returns::Value(value) => layout.append(value),
            _ => layout.reserve(WORD),
        };
        let result = match &call.returns {
            Returns::Status | Returns::Errno(_) => Type::i32(),
            Returns::Count(_) => Type::isize(),
            Returns::FileError => Type::structure([Type::i32(), Type::i32()]),
            Returns::Void => Type::void(),
            Returns::Value(value) => c_type(value),
        };
        let parameters = call.arguments.iter().map(c_type).collect();
        Self {
            call,
            function: address.map(|address| DynamicFunction::new(address, parameters, result)),
            layout,
        }
    }
}

impl Layout {
    /// Whole words, since libffi reads and writes those. A function may count on `malloc`'s alignment.
    fn reserve(&mut self, bytes: usize) -> usize {
        let offset = self.bytes.next_multiple_of(size_of::<u128>());
        self.bytes = offset + bytes.next_multiple_of(WORD);
        offset
    }

    fn append(&mut self, value: &'static CValue) -> usize {
        let offset = self.reserve(extent(value).size);
        self.put(value, offset);
        offset
    }

    fn put(&mut self, value: &'static CValue, offset: usize) {
        let mut number = |scalar, value, save: &'static Option<Place>| {
            self.saves.extend(save.as_ref().map(|place| (offset, scalar, place)));
            Content::Number(scalar, value)
        };
        let content = match value {
            CValue::Number { scalar, value, save } => number(*scalar, value, save),
            CValue::Pointer { value, save } => number(Scalar::U64, value, save),
            CValue::Text(template) => {
                self.texts += 1;
                Content::Text(self.texts - 1, template)
            }
            CValue::Bytes { from: Some(region), .. } => Content::Bytes(region),
            CValue::Bytes { from: None, .. } => return,
            CValue::Reference(target) => Content::Address(self.append(target)),
            CValue::Struct(fields) => {
                let (offsets, _) = lay_out(fields);
                return fields.iter().zip(offsets).for_each(|(field, inner)| self.put(field, offset + inner));
            }
        };
        self.contents.push((offset, content));
    }
}

struct Extent {
    size: usize,
    alignment: usize,
}

fn extent(value: &CValue) -> Extent {
    match value {
        CValue::Number { scalar, .. } => Extent { size: scalar.bytes(), alignment: scalar.bytes() },
        CValue::Pointer { .. } | CValue::Text(_) | CValue::Reference(_) => {
            Extent { size: WORD, alignment: WORD }
        }
        CValue::Bytes { size, .. } => Extent { size: *size as usize, alignment: 1 },
        CValue::Struct(fields) => lay_out(fields).1,
    }
}

/// The fields' offsets and the struct's extent, by C's rules.
fn lay_out(fields: &[CValue]) -> (Vec<usize>, Extent) {
    let (mut offsets, mut end, mut strictest) = (Vec::new(), 0usize, 1);
    for Extent { size, alignment } in fields.iter().map(extent) {
        let offset = end.next_multiple_of(alignment);
        offsets.push(offset);
        (end, strictest) = (offset + size, strictest.max(alignment));
    }
    (offsets, Extent { size: end.next_multiple_of(strictest), alignment: strictest })
}

fn c_type(value: &CValue) -> Type {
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
            Scalar::F32 => Type::f32(),
            Scalar::F64 => Type::f64(),
        },
        CValue::Pointer { .. } | CValue::Text(_) | CValue::Reference(_) => Type::pointer(),
        CValue::Bytes { size, .. } => Type::structure((0..*size).map(|_| Type::u8())),
        CValue::Struct(fields) => Type::structure(fields.iter().map(c_type)),
    }
}
