//! Makes a call's arguments from their types, each as a scenario writes it and as C passes it.

use super::choosing::{Chooser, Lack};
use super::device::{Device, do_nothing};
use super::objects::{Id, Kind};
use super::sketch::{Place, Sketch};
use crate::api::constants::{Enumeration, Member, direction, driver_memory_type};
use crate::api::types::HandleKind;
use crate::api::{
    Backend, Direction, Extent, Function, MAX_ARGUMENTS, Memory, Quantity, Release, Scalar, StructKind, Type,
    Words,
};
use crate::effects::{self, Effect};
use crate::fuzz::draft::KERNELS;
use crate::fuzz::repertoire::{self, OWNED};
use crate::program::{WordType, builtin};
use crate::tree::build::{fields, op};
use crate::tree::{Map, Op, Step, Value};

/// No enum or flag of either vendor has it.
const UNKNOWN_CONSTANT: u64 = 0x4000;

pub struct Composed {
    pub function: Function,
    pub words: Words,
    /// The `let` steps that its arguments need.
    pub before: Vec<Step>,
    pub step: Step,
    pub sketch: Sketch,
    pub chosen: Vec<Id>,
    pub states: Vec<String>,
    /// The position and the name of each output.
    pub outputs: Vec<(usize, String)>,
    /// What the words point at.
    _pointees: Vec<Vec<u64>>,
}

/// How freely arguments are chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// The first constant of each kind, and whole buffers.
    Usual,
    Free,
    /// As well, one argument is wrong.
    Mistaken,
}

struct Argument {
    written: Value,
    bytes: Vec<u8>,
}

impl Argument {
    fn word(written: impl Into<Value>, word: u64) -> Self {
        Self { written: written.into(), bytes: word.to_le_bytes().to_vec() }
    }

    fn number(number: u64) -> Self {
        Self::word((number as i64).to_string(), number)
    }

    fn null() -> Self {
        Self::word("null", 0)
    }
}

pub struct Composer<'a> {
    chooser: Chooser<'a>,
    device: &'a Device,
    /// Of the runtime under test.
    release: Release,
    function: Function,
    manner: Manner,
    sketch: Sketch,
    /// The length of the call's list of nodes.
    nodes: Option<usize>,
    before: Vec<Step>,
    states: Vec<String>,
    outputs: Vec<(usize, String)>,
    pointees: Vec<Vec<u64>>,
}

impl<'a> Composer<'a> {
    pub fn compose(
        function: Function,
        mut chooser: Chooser<'a>,
        device: &'a Device,
        release: Release,
        manner: Manner,
    ) -> Result<Composed, Lack> {
        let sketch = Sketch::draw(function, &mut chooser, manner == Manner::Usual)?;
        let parameters = function.description().parameters;
        let wrong = (manner == Manner::Mistaken && !parameters.is_empty())
            .then(|| chooser.random.usize(..parameters.len()));
        let (before, states, outputs, pointees) = Default::default();
        let mut composer = Self {
            chooser,
            device,
            release,
            function,
            manner,
            sketch,
            nodes: None,
            before,
            states,
            outputs,
            pointees,
        };

        let (mut words, mut arguments) = ([0; MAX_ARGUMENTS], Vec::new());
        for (position, parameter) in parameters.iter().enumerate() {
            let mistake =
                (wrong == Some(position)).then(|| composer.mistake(parameter.kind, parameter.name)).flatten();
            let argument = mistake.map_or_else(|| composer.parameter(position), Ok)?;
            words[position] = match parameter.kind {
                Type::Struct(_) => composer.keep(&argument.bytes),
                _ => u64::from_le_bytes(argument.bytes[..].try_into().expect("it is a word")),
            };
            arguments.push(argument.written);
        }
        Ok(Composed {
            function,
            words,
            before: composer.before,
            step: Step::new(Op::Call {
                function: repertoire::name_of(function, release).to_owned(),
                arguments,
            }),
            sketch,
            chosen: composer.chooser.chosen,
            states: composer.states,
            outputs: composer.outputs,
            _pointees: composer.pointees,
        })
    }

    /// One that a runtime can refuse without touching memory. Some types have none.
    fn mistake(&mut self, kind: Type, name: &str) -> Option<Argument> {
        let (argument, state) = match kind {
            Type::Pointer { .. } => (Argument::null(), "null"),
            Type::Handle(kind) if kind != HandleKind::Stream && OWNED.contains(&kind) => {
                (Argument::null(), "null")
            }
            Type::Enum(_) | Type::Reserved => (Argument::number(UNKNOWN_CONSTANT), "unknown"),
            Type::Device => (Argument::number(99), "unknown"),
            Type::Number(_)
                if matches!(name, "size" | "sizeBytes" | "count" | "width" | "height")
                    && self.nodes.is_none() =>
            {
                (Argument::number(0), "zero")
            }
            _ => return None,
        };
        self.states.push(format!("{state} {name}"));
        Some(argument)
    }

    fn parameter(&mut self, position: usize) -> Result<Argument, Lack> {
        let parameters = self.function.description().parameters;
        let (kind, name) = (parameters[position].kind, parameters[position].name);
        let counts = parameters.iter().find_map(|it| match it.kind {
            Type::List { direction: Direction::In, of, count } if count == position => Some(*of),
            _ => None,
        });
        Ok(match (kind, counts) {
            (Type::Number(_), Some(Type::Handle(_))) => Argument::number(self.nodes.unwrap_or(0) as u64),
            (Type::Number(_), Some(_)) => Argument::number(1),
            (Type::Pointer { direction: Direction::Out, to, .. }, _) => self.output(position, *to),
            (Type::Pointer { direction: Direction::Inout, to: to @ Type::Number(_), .. }, _) => {
                let output = self.output(position, *to);
                self.before.push(op("let", fields([(output.written.text().expect("it is a name"), "0")])));
                output
            }
            (Type::Pointer { to, .. }, _) => {
                let Argument { written, bytes } = self.value(*to, name, "")?;
                Argument::word(written, self.keep(&bytes))
            }
            (Type::List { direction: Direction::In, of: Type::Handle(_), .. }, _) => {
                let nodes = self.chooser.nodes(self.nodes)?;
                self.nodes = Some(nodes.len());
                let items = Vec::from_iter(nodes.into_iter().map(|node| self.object(node)));
                self.list(items)
            }
            // A list of structs beside the nodes would give the edges' data.
            (Type::List { direction: Direction::In, of, .. }, _) if self.nodes.is_none() => {
                let item = self.value(*of, name, "")?;
                self.list(vec![item])
            }
            _ => {
                // A pitch goes with the bytes that name it, whatever it is called.
                let bytes = parameters.iter().find(|it| {
                    matches!(it.kind, Type::Bytes(_, Extent { pitch: Quantity::Given(at), .. }) if *at == position)
                });
                self.value(kind, &bytes.map_or(name.to_owned(), |it| format!("{}pitch", it.name)), "")?
            }
        })
    }

    /// `outer` has the names of the structs around a field.
    fn value(&mut self, kind: Type, name: &str, outer: &str) -> Result<Argument, Lack> {
        let path = format!("{outer}{name}").to_ascii_lowercase();
        let place = if path.contains("src") { self.sketch.from } else { self.sketch.to };
        let kernel = self.sketch.kernel;
        Ok(match kind {
            Type::Number(_) | Type::HeldBy(_) => {
                Argument::number(self.number(&path[outer.len()..], outer, place))
            }
            Type::Reserved => Argument::number(0),
            Type::Device => Argument::number(match place {
                Some(place) if self.sketch.from.is_some() => self.chooser.objects[place.buffer].device,
                _ if self.manner == Manner::Usual => self.chooser.situation.device,
                _ => self.chooser.random.i32(0..self.chooser.situation.devices),
            } as u64),
            Type::Enum(enumeration) => self.constant(enumeration, place, outer.is_empty()),
            Type::Address | Type::Bytes(..) => {
                // The driver's structs have a field for each side, of which one counts.
                let is_on_the_device =
                    |it: &Place| self.chooser.objects[it.buffer].buffer.memory == Memory::Device;
                let counts = |it: &Place| {
                    outer.is_empty() || !path.ends_with(if is_on_the_device(it) { "host" } else { "device" })
                };
                place.filter(counts).map_or_else(Argument::null, |place| self.address(place))
            }
            Type::Handle(HandleKind::Kernel) => {
                Argument::word(self.kernel_name(), self.device.kernel_handle(kernel))
            }
            Type::HostStub | Type::AnyKernel => Argument::word(self.kernel_name(), self.device.stub(kernel)),
            Type::KernelArguments(_) => self.kernel_arguments(),
            Type::HostFunction | Type::StreamCallback => {
                Argument::word(Value::HostFunction(vec![op("sleep", "10us")]), do_nothing as *const () as u64)
            }
            Type::Handle(kind) if OWNED.contains(&kind) => {
                let defined = match effects::kind_of(self.function) {
                    Effect::OnGraph(effect) => effect.defined().map(super::states::of_node),
                    _ => None,
                };
                let id = self.chooser.handle(Kind::Handle(kind), defined.as_deref())?;
                self.object(id)
            }
            Type::Struct(StructKind::Dim3) => {
                let x = if path.contains("grid") || path.contains("numblocks") {
                    self.sketch.blocks()
                } else {
                    self.sketch.threads()
                };
                Argument {
                    written: x.to_string().into(),
                    bytes: [x as u32, 1, 1].map(u32::to_le_bytes).concat(),
                }
            }
            Type::Struct(kind) => self.structure(kind, &format!("{path}."))?,
            _ => Argument::null(),
        })
    }

    /// The description gives a number no meaning, so this goes by the vendors' names. Any other is zero.
    fn number(&mut self, name: &str, outer: &str, place: Option<Place>) -> u64 {
        let Sketch { element, width, height, depth, .. } = self.sketch;
        let is_allocation = self.sketch.to.is_none();
        let number = match name {
            "elementsize" | "elementsizebytes" => element,
            "width" | "count" if !is_allocation => width / element,
            "width" | "size" | "sizebytes" | "widthinbytes" | "xsize" | "length" => width,
            "height" | "ysize" | "srcheight" | "dstheight" => height,
            "depth" => depth,
            _ if name.ends_with("pitch") => place.map_or(0, |place| place.pitch),
            "griddimx" => self.sketch.blocks() as usize,
            "globalworksizex" => (self.sketch.blocks() * self.sketch.threads()) as usize,
            "blockdimx" | "localworksizex" | "blocksize" => self.sketch.threads() as usize,
            _ if name.contains("dim") || name.contains("worksize") => 1,
            "data_size" => size_of::<i32>(),
            "value" if is_allocation => self.chooser.random.usize(..2),
            "value" => self.chooser.random.usize(1..1 << (8 * element).min(31)),
            "isenabled" => self.chooser.random.usize(..2),
            "priority" if outer.is_empty() && self.chooser.chance(50) => return -1_i64 as u64,
            _ => 0,
        };
        number as u64
    }

    fn constant(
        &mut self,
        enumeration: &'static Enumeration,
        place: Option<Place>,
        is_parameter: bool,
    ) -> Argument {
        let memory = |place: Option<Place>| place.map(|it| self.chooser.objects[it.buffer].buffer.memory);
        let [own, to, from] =
            [place, self.sketch.to, self.sketch.from].map(|it| memory(it) == Some(Memory::Device));
        let fitting = if std::ptr::eq(enumeration, &direction::TYPE) {
            Some(match (from, to) {
                _ if self.manner == Manner::Usual || self.chooser.chance(30) => direction::DEFAULT,
                (false, false) => direction::HOST_TO_HOST,
                (false, true) => direction::HOST_TO_DEVICE,
                (true, false) => direction::DEVICE_TO_HOST,
                (true, true) => direction::DEVICE_TO_DEVICE,
            })
        } else if std::ptr::eq(enumeration, &driver_memory_type::TYPE) {
            Some(if own { driver_memory_type::DEVICE } else { driver_memory_type::HOST })
        } else {
            None
        };
        if let Some(member) =
            fitting.and_then(|it| enumeration.member_with(it.word(Backend::Cpu), Release::CPU))
        {
            return self.member(member);
        }
        let members = Vec::from_iter(repertoire::members(enumeration, self.release));
        let percent = if !is_parameter {
            10
        } else if enumeration.is_flags {
            40
        } else {
            100
        };
        let is_free = self.manner != Manner::Usual && !members.is_empty() && self.chooser.chance(percent);
        let position = if is_free { self.chooser.random.usize(..members.len()) } else { 0 };
        let Some(member) = members.get(position) else { return Argument::number(0) };
        let argument = self.member(member);
        if position > 0 || is_parameter && !enumeration.is_flags {
            self.states.extend(argument.written.text().map(str::to_owned));
        }
        argument
    }

    fn member(&self, member: &Member) -> Argument {
        let on_cpu = member.on(Release::CPU).expect("`cpu` has it");
        let name = match self.release.backend {
            Backend::Cpu => member.names().next(),
            _ => member.on(self.release).map(|it| it.name),
        };
        Argument::word(name.unwrap_or(on_cpu.name), on_cpu.value as u64)
    }

    /// A field that is zero is left out.
    fn structure(&mut self, kind: StructKind, outer: &str) -> Result<Argument, Lack> {
        let (layout, tested) = (kind.layout(Release::CPU), kind.layout(self.release));
        let (mut written, mut bytes) = (Map::default(), vec![0; layout.size as usize]);
        for (field, offset) in layout.fields {
            // The first is a second way to name a kernel.
            let is_left_out = field.is_untyped || field.is_padding() || field.name.ends_with("_out");
            if is_left_out || !tested.fields.iter().any(|(other, _)| other.name == field.name) {
                continue;
            }
            let value = self.value(field.kind, field.name, outer)?;
            let size = (field.kind.size(Release::CPU) as usize).min(value.bytes.len());
            if value.bytes.iter().any(|&byte| byte != 0) || matches!(field.kind, Type::Enum(_)) {
                bytes[offset as usize..][..size].copy_from_slice(&value.bytes[..size]);
                written.set(field.name, value.written);
            }
        }
        Ok(Argument { written: Value::Map(written), bytes })
    }

    fn kernel_name(&self) -> &'static str {
        KERNELS[self.sketch.kernel]
    }

    fn kernel_arguments(&mut self) -> Argument {
        let parameters = builtin::find(self.kernel_name()).expect("it is built in").parameters;
        let mut items = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let Argument { written, bytes } = match parameter {
                WordType::Pointer { .. } => self.address(self.sketch.to.expect("the sketch has its buffer")),
                // How long it spins makes no difference to what the author learns.
                WordType::Scalar(Scalar::I64) => Argument::word("200us", 0),
                _ if position + 1 == parameters.len() => Argument::number(self.sketch.width as u64 / 4),
                _ => Argument::number(self.chooser.random.u64(1..1 << 31)),
            };
            items.push(Argument::word(written, self.keep(&bytes)));
        }
        self.list(items)
    }

    fn list(&mut self, items: Vec<Argument>) -> Argument {
        let (written, bytes): (Vec<_>, Vec<_>) =
            items.into_iter().map(|item| (item.written, item.bytes)).unzip();
        Argument::word(Value::List(written), self.keep(&bytes.concat()))
    }

    fn object(&self, id: Id) -> Argument {
        Argument::word(&*self.chooser.objects[id].name, self.chooser.objects[id].word)
    }

    fn address(&self, Place { buffer, offset, .. }: Place) -> Argument {
        let buffer = &self.chooser.objects[buffer];
        let written = if offset == 0 { buffer.name.clone() } else { format!("{} + {offset}", buffer.name) };
        Argument::word(written, buffer.word + offset as u64)
    }

    /// Programs share a scenario, so a name must have the same type in all of them.
    fn output(&mut self, position: usize, kind: Type) -> Argument {
        let is_made = effects::kind_of(self.function).made().is_some_and(|it| it.position == position);
        let stem = match kind {
            Type::Handle(HandleKind::GraphExec) => "exec".to_owned(),
            Type::Handle(HandleKind::GraphNode) => "node".to_owned(),
            Type::Handle(kind) => kind.word(),
            Type::Buffer(Memory::Device, _) => "dev".to_owned(),
            Type::Buffer(memory, _) => memory.name().to_owned(),
            Type::Struct(kind) => format!("{kind:?}").to_ascii_lowercase(),
            Type::Number(number) => number.scalar.name().to_owned(),
            Type::Enum(enumeration) => enumeration.name.to_owned(),
            _ => format!("{:?}", self.function).to_ascii_lowercase(),
        };
        let name =
            if is_made { self.chooser.objects.next_name(&stem) } else { format!("{stem}_out{position}") };
        self.outputs.push((position, name.clone()));
        Argument::word(name, self.keep(&vec![0; kind.size(Release::CPU) as usize]))
    }

    /// Gives the address of an aligned copy. A null follows it, as the end of a kernel's arguments may need.
    fn keep(&mut self, bytes: &[u8]) -> u64 {
        let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.pointees.push(bytes.chunks(size_of::<u64>()).map(word).chain([0]).collect());
        self.pointees.last_mut().expect("it has just been pushed").as_mut_ptr() as u64
    }
}
