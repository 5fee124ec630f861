//! Writes a call's arguments, by their described types.

use super::gaps::{Doubt, Obstacle};
use super::kernels::short_name;
use super::memory::{Reach, Touch};
use super::objects::{DEFAULT_STREAM, Id, Kind, Maker};
use super::{Names, spelling};
use crate::api::constants::{self, Enumeration};
use crate::api::types::{HandleKind, Stream};
use crate::api::{Api, BufferSize, Direction, Function, Memory, Release, StructKind, Type};
use crate::effects::{self, Effect};
use crate::limits;
use crate::record::call::{Purpose, RecordedCall, word_in};
use crate::record::unions;
use crate::tree::build::{fields, op};
use crate::tree::{Map, Step, Value};

type Written<T = Value> = Result<T, Obstacle>;

/// A parameter or a field, with its bytes. A field that the release lacks has none.
#[derive(Clone, Copy)]
struct Member<'c> {
    name: &'static str,
    kind: Type,
    bytes: &'c [u8],
    /// What the call has left in the same place.
    after: Option<&'c [u8]>,
}

/// A call's arguments, and what they involve.
#[derive(Default)]
pub struct Arguments {
    pub values: Vec<Value>,
    /// They set the names that the call both reads and writes.
    pub before: Vec<Step>,
    pub handles: Vec<Id>,
    pub touches: Vec<Touch>,
    pub made: Vec<Id>,
    pub has_a_kernel: bool,
}

struct Writer<'w, 'a> {
    call: &'w RecordedCall,
    function: Function,
    release: Release,
    api: Api,
    names: &'w mut Names<'a>,
    reach: Reach<'w>,
    /// Whether the call's step goes unless another needs what it gives.
    is_optional: bool,
    written: Arguments,
}

pub fn write(
    call: &RecordedCall,
    function: Function,
    is_optional: bool,
    names: &mut Names,
) -> Written<Arguments> {
    let (description, release) = (function.description(), names.release);
    let words = call.words.map(u64::to_le_bytes);
    let members = description.parameters.iter().zip(&words).map(|(parameter, word)| Member {
        name: parameter.name,
        kind: parameter.kind,
        bytes: word,
        after: None,
    });
    let mut members = Vec::from_iter(members);
    drop_compiler_options(&mut members);
    let reach = Reach::of(call, function, names.is_capturing());
    let api = description.api(release.vendor());
    let mut writer =
        Writer { call, function, release, api, names, reach, is_optional, written: Arguments::default() };

    // An obstacle must leave no name behind, so the outputs come last.
    let mut values = vec![Value::Empty; members.len()];
    for are_outputs in [false, true] {
        for (position, member) in
            members.iter().enumerate().filter(|(_, it)| is_written(it.kind) == are_outputs)
        {
            values[position] = match member.kind {
                Type::Bytes(Direction::Out, _) if description.parameters[position].is_unsteady => {
                    return Err(Obstacle::Opaque(member.name));
                }
                Type::Struct(_) => {
                    writer.value(Member { bytes: writer.input(member)?, ..*member }, &members)?
                }
                _ if are_outputs => writer.output(position, &members)?,
                _ => writer.value(*member, &members)?,
            };
        }
    }
    Ok(Arguments { values, ..writer.written })
}

fn is_written(kind: Type) -> bool {
    kind.output().is_some() || matches!(kind, Type::List { direction: Direction::Out, .. } | Type::Chars(_))
}

/// They point at the application's room for a log, and change nothing in code that is compiled already.
fn drop_compiler_options(parameters: &mut [Member]) {
    if parameters.iter().any(|it| matches!(it.kind, Type::Image)) {
        for position in 0..parameters.len() {
            if let Type::List { count, .. } = parameters[position].kind {
                (parameters[position].bytes, parameters[count].bytes) = (&[], &[]);
            }
        }
    }
}

impl Member<'_> {
    fn word(&self) -> u64 {
        word_in(self.bytes)
    }

    fn is_zero(&self) -> bool {
        self.bytes.iter().all(|&byte| byte == 0)
    }
}

impl<'w> Writer<'w, '_> {
    fn input(&self, pointer: &Member) -> Written<&'w [u8]> {
        self.call.bytes(Purpose::Input, pointer.word()).ok_or(Obstacle::Unread(pointer.name))
    }

    fn value(&mut self, member: Member, siblings: &[Member]) -> Written {
        let (word, unread) = (member.word(), Obstacle::Unread(member.name));
        Ok(match member.kind {
            Type::Number(number) => spelling::number(number, word).into(),
            Type::Device if word as i32 >= 0 => (word as i32).to_string().into(),
            Type::Device => self.constant(&constants::device_id::TYPE, word),
            Type::Reserved => (word as u32).to_string().into(),
            Type::Status => (word as i32).to_string().into(),
            Type::Enum(enumeration) => self.constant(enumeration, word),
            Type::Descriptor => return Err(Obstacle::OfAnotherProcess),
            Type::Struct(kind) => self.structure(kind, member, siblings)?,
            Type::Array(&element, _) => self.list(Member { kind: element, ..member }, siblings)?,
            Type::HeldBy(attribute) => {
                let Type::Enum(enumeration) = siblings[attribute].kind else { return Err(unread) };
                let kind = enumeration.held_by(Some(siblings[attribute].word()), self.release);
                self.value(Member { kind, ..member }, siblings)?
            }
            Type::Buffer(..) if let Some(after) = member.after => {
                fields([("save", self.make(member.kind, Some(word_in(after)), siblings))])
            }
            Type::Handle(HandleKind::Stream) => self.stream(word),
            Type::CallbackData(_) => "null".into(),
            Type::Bytes(direction, _) => {
                let touch = self.names.memory.of_parameter(
                    word,
                    direction,
                    &mut self.reach,
                    &mut self.names.objects,
                    &mut self.names.gaps,
                );
                self.touch(touch, word)
            }
            _ if word == 0 => "null".into(),
            Type::Handle(HandleKind::Kernel) | Type::HostStub | Type::AnyKernel => {
                let id = self.names.kernels.kernel(word, &mut self.names.objects, &mut self.names.files)?;
                if matches!(member.kind, Type::HostStub) && self.names.objects[id].maker != Maker::Declaration
                {
                    return Err(Obstacle::NotRegistered);
                }
                self.use_handle(id)
            }
            Type::Handle(kind) => self.handle(kind, word).map(|id| self.use_handle(id))?,
            Type::Address | Type::Buffer(..) => {
                let touch = self.names.memory.of_address(
                    word,
                    &self.reach,
                    &mut self.names.objects,
                    &mut self.names.gaps,
                )?;
                self.touch(touch, word)
            }
            Type::Pointer { to, .. } => {
                self.value(Member { kind: *to, bytes: self.input(&member)?, ..member }, siblings)?
            }
            Type::List { of, .. } if of.output().is_some() => {
                let count = self.input(&member)?.len() / size_of::<u64>();
                Value::List(
                    (0..count).map(|index| format!("{}{index}", self.answer(member.name)).into()).collect(),
                )
            }
            Type::List { of, .. } => {
                self.list(Member { kind: *of, bytes: self.input(&member)?, ..member }, siblings)?
            }
            Type::Text | Type::KernelName => super::text(&self.call.text(word).ok_or(unread)?),
            Type::DataPath => "written".into(),
            Type::ImagePath if self.call.has_failed() && self.call.all(Purpose::Image).next().is_none() => {
                "absent".into()
            }
            Type::Image | Type::ImagePath => fields([(
                "binary",
                self.names.files.code(self.call.blob(Purpose::Image, word).ok_or(unread)?),
            )]),
            Type::Symbol => {
                let (id, variable) =
                    self.names.kernels.variable(word, &mut self.names.objects, &mut self.names.files)?;
                self.written.handles.push(id);
                format!("{}.{}", self.names.objects[id].name, variable.name).into()
            }
            Type::KernelArguments(_) => Value::List(self.kernel_arguments(member, false)?),
            Type::LaunchExtra(_) => fields([("packed", Value::List(self.kernel_arguments(member, true)?))]),
            Type::HostFunction | Type::StreamCallback => {
                if !matches!(effects::kind_of(self.function), Effect::CallHost { .. }) {
                    self.names.gaps.doubt(Doubt::HostFunctionInStruct);
                }
                Value::HostFunction(Vec::new())
            }
            Type::Lent { .. } | Type::Chars(_) | Type::Pitched(_) => return Err(unread),
        })
    }

    fn constant(&self, enumeration: &Enumeration, word: u64) -> Value {
        spelling::constant(enumeration, word, self.api, self.release).into()
    }

    /// `elements` has the type of one, and the bytes of all.
    fn list(&mut self, elements: Member, siblings: &[Member]) -> Written {
        let each = elements.bytes.chunks(elements.kind.size(self.release) as usize);
        each.map(|bytes| self.value(Member { bytes, after: None, ..elements }, siblings))
            .collect::<Written<_>>()
            .map(Value::List)
    }

    fn structure(&mut self, kind: StructKind, whole: Member, siblings: &[Member]) -> Written {
        if kind == StructKind::Dim3 {
            return Ok(spelling::dimensions(whole.bytes));
        }
        if kind.is_ipc_handle() {
            return Err(Obstacle::OfAnotherProcess);
        }
        let layout = kind.layout(self.release);
        let members = Vec::from_iter(kind.fields().iter().map(|field| {
            let offset = layout
                .fields
                .iter()
                .find(|(it, _)| it.name == field.name)
                .map(|&(_, offset)| offset as usize);
            let place = offset.map_or(0..0, |offset| offset..offset + field.kind.size(self.release) as usize);
            let (bytes, after) =
                (whole.bytes.get(place.clone()), whole.after.and_then(|after| after.get(place)));
            Member { name: field.name, kind: field.kind, bytes: bytes.unwrap_or_default(), after }
        }));
        let in_use = kind.is_union().then(|| self.member_in_use(&members, siblings));
        if in_use == Some(None) && !whole.is_zero() {
            return Err(Obstacle::Opaque(whole.name));
        }
        let mut map = Map::default();
        for (field, member) in kind.fields().iter().zip(&members) {
            let is_given = matches!(member.kind, Type::Buffer(..)) && member.after.is_some();
            let is_said =
                !member.is_zero() && !matches!(member.kind, Type::CallbackData(_)) && !field.is_padding();
            if !(is_said || is_given) || in_use.is_some_and(|name| name != Some(field.name)) {
                continue;
            }
            match self.value(*member, &members)? {
                Value::Map(inner) if field.is_anonymous() => map.0.extend(inner.0),
                value => map.0.push((field.c_name(self.api).to_owned(), value)),
            }
        }
        Ok(Value::Map(map))
    }

    /// Of a union of numbers, the last is the widest.
    fn member_in_use(&self, members: &[Member], siblings: &[Member]) -> Option<&'static str> {
        if members.iter().all(|it| matches!(it.kind, Type::Number(_))) {
            return Some(members.last()?.name);
        }
        siblings.iter().chain(members).find_map(|selector| {
            let Type::Enum(enumeration) = selector.kind else { return None };
            let mut choices = unions::choices(enumeration, self.release);
            choices.find(|&(value, _)| value == i64::from(selector.word() as i32)).map(|(_, name)| name)
        })
    }

    fn kernel_arguments(&mut self, list: Member, are_packed: bool) -> Written<Vec<Value>> {
        let arguments = self.call.kernel_arguments(list.word()).ok_or(Obstacle::Unread(list.name))?;
        self.written.has_a_kernel = true;
        let first_touch = self.written.touches.len();
        let (objects, touches) = (&self.names.objects, &mut self.written.touches);
        let mut buffer = |address, may_be_freed: bool| {
            let (buffer, offset) =
                objects.buffer(address).filter(|&(id, _)| may_be_freed || objects[id].is_live)?;
            touches.push(Touch { buffer, offset, bytes: None, direction: Direction::Inout });
            Some(spelling::place(&objects[buffer].name, offset))
        };
        // A struct may hold stale words in its padding.
        let spell = |bytes: &[u8]| match are_packed {
            true => spelling::raw(bytes, |address| buffer(address, false)),
            false => spelling::kernel_argument(bytes, |address| buffer(address, bytes.len() == 8)),
        };
        let values = Vec::from_iter(arguments.filter(|bytes| !bytes.is_empty()).map(spell));
        let is_on_host = |touch: &Touch| objects[touch.buffer].kind.is_on_host();
        if touches[first_touch..].iter().any(is_on_host) {
            self.names.gaps.doubt(Doubt::HostMemoryInKernel);
        }
        if values.len() > limits::KERNEL_ARGUMENTS { Err(Obstacle::TooManyArguments) } else { Ok(values) }
    }

    /// Without a buffer, the address is passed as a number.
    fn touch(&mut self, touch: Option<Touch>, address: u64) -> Value {
        let Some(touch) = touch else {
            return if address == 0 { "null".into() } else { address.to_string().into() };
        };
        self.written.touches.push(touch);
        spelling::place(&self.names.objects[touch.buffer].name, touch.offset).into()
    }

    fn use_handle(&mut self, id: Id) -> Value {
        self.written.handles.push(id);
        self.names.objects[id].name.as_str().into()
    }

    fn stream(&mut self, word: u64) -> Value {
        let name = match Stream(word as usize) {
            Stream::PER_THREAD => return "per_thread".into(),
            Stream::DEFAULT if self.function.description().is_per_thread => return "default".into(),
            Stream::DEFAULT => "default",
            Stream::LEGACY => "legacy",
            _ => {
                let id = self.known_or_invented(HandleKind::Stream, word);
                return self.use_handle(id);
            }
        };
        self.written.handles.push(DEFAULT_STREAM);
        name.into()
    }

    fn handle(&mut self, kind: HandleKind, word: u64) -> Written<Id> {
        match kind {
            HandleKind::Event => Ok(self.known_or_invented(kind, word)),
            _ => self.names.objects.handle(kind, word).ok_or(Obstacle::unknown(kind)),
        }
    }

    /// A log may start after the call that has made it.
    fn known_or_invented(&mut self, kind: HandleKind, word: u64) -> Id {
        let Names { objects, gaps, .. } = &mut *self.names;
        objects.handle(kind, word).unwrap_or_else(|| {
            gaps.doubt(Doubt::Invented(kind.noun()));
            let id = objects.add(Kind::Handle(kind), Maker::Declaration, None);
            objects.bind(id, word, 0);
            id
        })
    }

    /// The name for an output that nothing reads. A name must keep its type inside a loop, so each function has its own.
    fn answer(&self, parameter: &str) -> String {
        format!("{}_{parameter}", format!("{:?}", self.function.original()).to_lowercase())
    }

    fn output(&mut self, position: usize, parameters: &[Member]) -> Written {
        let member = parameters[position];
        let after = self.call.bytes(Purpose::Output, member.word());
        Ok(match member.kind {
            _ if member.word() == 0 => "null".into(),
            Type::Pointer { direction: Direction::Inout, to: &kind, .. } => {
                // A list has a name for each handle that was given, and no room for more.
                let counts_a_list = parameters.iter().any(|it| matches!(it.kind, Type::List { direction: Direction::Out, count, .. } if count == position && it.word() != 0));
                let bytes = after.filter(|_| counts_a_list).map_or_else(|| self.input(&member), Ok)?;
                let first = self.value(Member { kind, bytes, after, ..member }, parameters)?;
                if kind.as_struct().is_some() {
                    return Ok(first);
                }
                let name = self.answer(member.name);
                self.written.before.push(op("let", fields([(name.as_str(), first)])));
                name.into()
            }
            Type::Pointer { to: &kind @ (Type::Handle(_) | Type::Buffer(..)), .. } => {
                self.make(kind, after.map(word_in), parameters)
            }
            Type::Pointer { to: &Type::Pitched(extent), .. } if let Some(after) = after => {
                self.make_pitched(after, self.input(&parameters[extent])?)
            }
            Type::List { of: &kind @ Type::Handle(_), .. }
                if let Some(after) = after.filter(|it| !it.is_empty()) =>
            {
                Value::List(
                    after
                        .chunks(8)
                        .map(|handle| self.make(kind, Some(word_in(handle)), parameters))
                        .collect(),
                )
            }
            Type::List { of, .. } if of.as_struct().is_some() => "null".into(),
            _ => self.answer(member.name).into(),
        })
    }

    /// Names a new handle or new memory. It has no value if the call has failed.
    fn make(&mut self, described: Type, value: Option<u64>, siblings: &[Member]) -> Value {
        let (value, thread) = (value.filter(|&value| value != 0), self.call.thread);
        let (kind, size, known) = match described {
            Type::Buffer(memory, size) => (Kind::Buffer(memory), self.size_of(size, siblings), None),
            Type::Handle(kind) => {
                (Kind::Handle(kind), 0, value.and_then(|it| self.names.objects.handle(kind, it)))
            }
            _ => unreachable!("only these are made"),
        };
        let symbol = siblings
            .iter()
            .find(|it| matches!(it.kind, Type::KernelName))
            .and_then(|it| self.call.text(it.word()));
        let objects = &mut self.names.objects;
        // Code that is loaded again may be other code.
        let is_the_same =
            |&id: &Id| objects[id].is_live && objects[id].maker != Maker::Declaration && symbol.is_none();
        let id = match known.filter(is_the_same) {
            Some(id) => id,
            None if self.is_optional => {
                let id = objects.add(kind, Maker::Thread(thread), symbol.as_deref().and_then(short_name));
                objects[id].is_optional = true;
                id
            }
            None => objects.make(kind, thread),
        };
        let is_inside_another = self.is_optional
            && self.call.all(Purpose::Input).next().is_none()
            && value.and_then(|it| objects.buffer(it)).is_some_and(|(it, _)| objects[it].is_live);
        match value {
            Some(value) if !is_inside_another => objects.bind(id, value, size),
            Some(_) => {}
            None => objects.destroy(id, thread),
        }
        if kind == Kind::Buffer(Memory::Managed) {
            self.names.gaps.doubt(Doubt::Managed);
        }
        self.written.made.push(id);
        self.names.objects[id].name.as_str().into()
    }

    /// The buffer is the struct's `ptr`.
    fn make_pitched(&mut self, pointer: &[u8], extent: &[u8]) -> Value {
        let field = |bytes: &[u8], index: usize| bytes.get(8 * index..).map_or(0, word_in);
        let objects = &mut self.names.objects;
        let id = objects.add(Kind::Buffer(Memory::Device), Maker::Thread(self.call.thread), Some("pitched"));
        objects.bind(
            id,
            field(pointer, 0),
            field(pointer, 1).saturating_mul(field(extent, 1)).saturating_mul(field(extent, 2)),
        );
        let name = objects[id].name.clone();
        (objects[id].name, objects[id].is_optional) = (format!("{name}.ptr"), true);
        self.written.made.push(id);
        name.into()
    }

    fn size_of(&mut self, size: BufferSize, siblings: &[Member]) -> u64 {
        let given = |position: usize| match siblings[position].kind.output() {
            Some(_) => self.call.output(position).unwrap_or(0),
            None => siblings[position].word(),
        };
        let Names { objects, kernels, files, .. } = &mut *self.names;
        match size {
            BufferSize::Given(position) => given(position),
            BufferSize::Product(pitch, height) => given(pitch).saturating_mul(given(height)),
            BufferSize::SizeOf(symbol) => {
                kernels.variable(given(symbol), objects, files).map_or(0, |(_, it)| it.size)
            }
            BufferSize::RestOf(position) => {
                objects.buffer(given(position)).map_or(0, |(id, offset)| objects[id].size - offset)
            }
            BufferSize::SizeBehind(_) => 0,
        }
    }
}
