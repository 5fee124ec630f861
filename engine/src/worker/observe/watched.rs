//! Reads an observed call's arguments: its effect, and the events and the memory that it names.

use super::memory::Touches;
use super::outputs::{self, Output, number_at, room_behind};
use crate::api::types::{Event, HandleKind};
use crate::api::{Direction, Library, Pointees, Queues, Reports, Scalar, Type};
use crate::effects::{self, Effect};
use crate::expr::Expr;
use crate::program::{Argument, Call, Program, SymbolSource, WordType};
use crate::worker::host_memory::HostMemory;
use crate::worker::thread::Thread;

/// What is worked out about a call before the first step.
pub struct WatchedCall {
    pub site: u32,
    pub call: &'static Call,
    pub outputs: Vec<Output>,
    pub hold: Option<(u32, &'static Expr)>,
    /// The addresses that a kernel or a struct is given, each with whether the call may write there.
    pointers: Vec<(Expr, bool)>,
}

impl WatchedCall {
    pub fn new(site: u32, call: &'static Call, program: &Program) -> Self {
        let of_kernel = call.kernel_words().into_iter().filter_map(|(kind, value)| match kind {
            WordType::Pointer { to_const } => Some((value.clone(), !to_const)),
            _ => None,
        });
        let kind = call.function().map(effects::kind_of);
        let is_plain = |position: usize| {
            call.function()
                .is_some_and(|it| matches!(it.description().parameters[position].kind, Type::Bytes(..)))
        };
        let may_move_bytes = kind.is_none_or(|kind| {
            matches!(
                kind,
                Effect::Copy { .. }
                    | Effect::CopyBatch { .. }
                    | Effect::Fill { .. }
                    | Effect::OperateOnWords { .. }
                    | Effect::OnGraph(_)
            )
        });
        let others =
            call.arguments.iter().enumerate().filter(|&(position, _)| may_move_bytes && !is_plain(position));
        let others = others.flat_map(|(_, argument)| argument.with_inner()).filter_map(Argument::as_expr);
        let pointers = of_kernel.chain(others.map(|value| (value, true)));
        Self {
            site,
            call,
            outputs: outputs::find(call, program.release()),
            hold: call.hold(),
            pointers: pointers.filter(|(value, _)| value.as_constant().is_none()).collect(),
        }
    }

    /// The described function's view of the call, if there is one.
    fn as_described<'a>(&self, words: &'a [u64], pointees: Pointees<'a>) -> Option<effects::Call<'a>> {
        Some(effects::Call { function: self.call.function()?, words, pointees })
    }

    /// Nothing for a function that may do anything to a stream.
    pub fn effect(&self, program: &Program, arguments: &[u64]) -> Option<Effect> {
        match self.call.undescribed_library(program) {
            Some(SymbolSource::Known(Library::C | Library::Marker)) => return Some(Effect::None),
            Some(_) => return None,
            None => {}
        }
        match self.call.function()?.description().queues {
            Queues::AsItsEffectSays => {}
            Queues::Anywhere => return None,
            Queues::InStream => {
                let call = self.as_described(arguments, Pointees::UNKNOWN)?;
                let stream =
                    self.stream_position().map_or(call.default_stream(), |position| call.stream(position));
                return Some(Effect::Queue { stream });
            }
        }
        // The layouts of other structs differ between the vendors, and only a launch's holds a stream.
        let (mut words, mut configuration) = (arguments.to_vec(), Vec::new());
        if let Some(first) = self.call.function()?.description().parameters.first()
            && let Some(kind @ Type::Struct(_)) = first.kind.inner()
            && let Effect::Launch { .. } = effects::kind_of(self.call.function()?)
        {
            let size = kind.size(program.release());
            if room_behind(self.call.arguments[0].unwrapped()) < size {
                return None;
            }
            configuration.resize(size as usize, 0);
            HostMemory { address: words[0], bytes: size.into() }.read(0, &mut configuration);
            words[0] = Pointees::COPY_START;
        }
        Some(effects::effect(self.as_described(&words, Pointees::copied(&configuration))?))
    }

    fn stream_position(&self) -> Option<usize> {
        let mut parameters = self.call.function()?.description().parameters.iter();
        parameters.position(|parameter| matches!(parameter.kind, Type::Handle(HandleKind::Stream)))
    }

    /// As a copy from an array is.
    pub fn is_synchronous_without_an_effect(&self) -> bool {
        self.call.function().is_some_and(|function| function.description().queues == Queues::InStream)
            && self.stream_position().is_none()
    }

    pub fn events(&self, arguments: &[u64], pointers: &[u64]) -> Vec<Event> {
        let parameters =
            self.call.function().into_iter().flat_map(|function| function.description().parameters);
        let given =
            parameters.zip(arguments).filter(|(it, _)| matches!(it.kind, Type::Handle(HandleKind::Event)));
        // A struct may hold one too.
        given.map(|(_, word)| word).chain(pointers).map(|&word| Event(word as usize)).collect()
    }

    pub fn touches(&self, thread: &Thread, arguments: &[u64]) -> Touches {
        let mut touches = Touches::default();
        let described = self.as_described(arguments, Pointees::UNKNOWN);
        for (direction, bytes) in described.into_iter().flat_map(effects::Call::all_bytes) {
            let range = bytes.addresses().start as u64..bytes.addresses().end as u64;
            if let Direction::In | Direction::Inout = direction {
                touches.read.push(range.clone());
            }
            if let Direction::Out | Direction::Inout = direction {
                touches.written.push(range);
            }
        }
        for (value, may_write) in &self.pointers {
            let list = if *may_write { &mut touches.changed } else { &mut touches.consulted };
            list.extend(value.evaluate(thread).ok());
        }
        touches
    }

    /// The word that a call which has succeeded wrote there.
    pub fn written(&self, output: effects::Output) -> Option<u64> {
        let room = room_behind(self.call.arguments[output.position].unwrapped());
        (room as usize >= size_of::<u64>()).then(|| number_at(output.address as u64, Scalar::U64))
    }

    pub fn reports(&self) -> Reports {
        self.call.function().map_or(Reports::Itself, |function| function.description().reports)
    }
}
