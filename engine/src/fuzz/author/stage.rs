//! The program so far, and what its calls have done. Each call is made on `cpu` as it is written.

use std::collections::BTreeSet;

use super::arguments::Composed;
use super::choosing::Situation;
use super::device::{self, Capture, Device, described};
use super::ledger::{Ledger, Origin};
use super::objects::{Buffer, EVENT, EXECUTABLE, GRAPH, Id, Kind, NODE, Object, Objects, STREAM};
use super::touches::{Touch, Touches};
use super::{answers, data, rules, states};
use crate::api::constants::host_flag;
use crate::api::types::{Event, HandleKind, Stream};
use crate::api::{Backend, Library, Memory, Reports, Status, Type};
use crate::cpu;
use crate::effects::blocking::{self, Blocking};
use crate::effects::{self, Caller, Effect, OnGraph, Output, Work};
use crate::fuzz::draft::{Call, Check, Deed, LARGEST_BUFFER, Line, PAGEABLE, PAGEABLE_BYTES, SEEN};

pub struct Stage<'a> {
    pub device: &'a Device,
    pub objects: Objects,
    pub situation: Situation,
    pub lines: Vec<Line>,
    /// The pageable buffer that the others are checked in.
    pub seen: Id,
    ledger: Ledger,
    /// The names that calls have been given for their outputs.
    outputs: BTreeSet<String>,
    /// What the graphs of the open captures are said to hold.
    captured: BTreeSet<String>,
    /// The states of a call that reads the main thread's last error.
    last_error: BTreeSet<&'static str>,
}

/// A call that may be made now.
pub struct Ready {
    pub composed: Composed,
    pub effect: Effect,
    pub touches: Touches,
    pub states: BTreeSet<String>,
}

pub struct Performed {
    pub succeeded: bool,
    pub made: Option<Id>,
    /// The objects that it was given.
    pub chosen: Vec<Id>,
}

/// The memory behind the buffers that a scenario declares.
pub struct HostMemory(Vec<u8>);

impl HostMemory {
    const PAGE: usize = 4096;

    pub fn new() -> Self {
        Self(vec![0; Self::PAGE + PAGEABLE.len() * PAGEABLE_BYTES + LARGEST_BUFFER])
    }
}

impl<'a> Stage<'a> {
    pub fn new(device: &'a Device, host: &'a mut HostMemory, devices: i32) -> Self {
        let mut objects = Objects::default();
        for (name, stream) in
            [("per_thread", Stream::PER_THREAD), ("legacy", Stream::LEGACY), ("default", Stream::DEFAULT)]
        {
            let id = objects.add(Object::new(STREAM, name.to_owned(), stream.0 as u64));
            objects[id].note(format!("{name} stream"));
        }
        let mut address = (host.0.as_mut_ptr() as usize).next_multiple_of(HostMemory::PAGE);
        let mut seen = 0;
        for (name, size) in
            PAGEABLE.map(|name| (name, PAGEABLE_BYTES)).into_iter().chain([(SEEN, LARGEST_BUFFER)])
        {
            seen = objects.add(Object::new(Kind::Buffer, name.to_owned(), address as u64));
            objects[seen].buffer.size = size;
            address += size;
        }
        let situation = Situation { devices, ..Situation::default() };
        let (lines, ledger, outputs, captured, last_error) = Default::default();
        Self { device, objects, situation, lines, seen, ledger, outputs, captured, last_error }
    }

    pub fn write(&mut self, deed: Deed) {
        self.lines.push(Line { thread: self.situation.thread, deed });
    }

    pub fn is_capturing(&self) -> bool {
        self.objects.live(STREAM).any(|id| self.objects[id].capture != Capture::None)
    }

    fn caller(&self) -> Caller {
        Caller {
            thread: self.situation.thread.map_or(0, |thread| thread + 1),
            device: Some(self.situation.device),
        }
    }

    /// The stream that a call gives work to.
    pub fn stream_of(&self, effect: Effect) -> Option<Id> {
        self.objects.find(STREAM, effect.stream()?.0)
    }

    /// Nothing if the rules forbid it. It may still race.
    pub fn prepare(&self, composed: Composed, is_ending: bool) -> Option<Ready> {
        let effect = effects::effect(described(composed.function, &composed.words));
        let touches = Touches::of(&composed, &self.objects)?;
        if !rules::permit(&composed, effect, &touches, &self.objects, self.situation, is_ending) {
            return None;
        }
        let mut states = states::of_call(&composed, &touches, &self.objects);
        let moments = [
            (self.is_capturing(), "during a capture"),
            (
                self.objects.live(STREAM).any(|id| self.objects[id].capture == Capture::Spoiled),
                "during a spoiled capture",
            ),
            (self.situation.is_gate_shut, "behind a gate"),
            (self.situation.thread.is_some(), "on another thread"),
            (
                composed
                    .chosen
                    .iter()
                    .any(|&id| self.objects[id].is_owned && self.objects[id].device != self.situation.device),
                "object of another device",
            ),
            (composed.chosen.iter().any(|&id| self.ledger.is_busy(id)), "busy stream"),
        ];
        states.extend(moments.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state.to_owned()));
        if composed.function.description().reports.is_the_last_error() && self.situation.thread.is_none() {
            states.extend(self.last_error.iter().map(|&state| state.to_owned()));
        }
        Some(Ready { composed, effect, touches, states })
    }

    /// Where the work is that a call would race with, and the stream that could wait for it. Without one, the host must.
    pub fn rival(&mut self, Ready { composed, effect, touches, .. }: &Ready) -> Option<(Origin, Option<Id>)> {
        let stream = self.stream_of(*effect);
        let is_pooled = touches.all.iter().any(|touch| self.objects[touch.buffer].buffer.is_pooled);
        let is_deferred = match *effect {
            Effect::OnGraph(effect) => effect.defined().is_some(),
            Effect::None => true,
            _ => false,
        };
        // CUDA frees a pool's memory without waiting.
        let waits_by_itself = effects::wait(composed.function)
            .is_some_and(|(_, blocking)| blocking.is_certain())
            && self.situation.devices == 1
            && !is_pooled;
        if is_deferred
            || waits_by_itself
            || stream.is_some_and(|id| self.objects[id].capture != Capture::None)
        {
            return None;
        }
        // A copy may read pageable memory before its stream gets there.
        let is_early = |touch: &Touch| {
            matches!(effect, Effect::Copy { .. }) && !touch.is_write && !self.objects[touch.buffer].is_owned
        };
        let early = Vec::from_iter(touches.all.iter().filter(|touch| is_early(touch)).cloned());
        let caller = self.caller();
        let on_the_host = self.ledger.rival(&early, None, caller).map(|origin| (origin, None));
        on_the_host.or_else(|| Some((self.ledger.rival(&touches.all, effect.stream(), caller)?, stream)))
    }

    /// Where the work is that the host would race with, if it touched that buffer.
    pub fn rival_of_the_host(&mut self, buffer: Id) -> Option<Origin> {
        let caller = self.caller();
        self.ledger.rival(&[Touch::whole(buffer, &self.objects, true)], None, caller)
    }

    pub fn perform(&mut self, ready: Ready, times: u32, is_vital: bool) -> Performed {
        let Ready { composed, effect, touches, mut states } = ready;
        let (was_capturing, stream) = (self.is_capturing(), self.stream_of(effect));
        let is_captured = stream.is_some_and(|id| self.objects[id].capture != Capture::None);
        let call = || self.device.call(composed.function, &composed.words).status;
        let status = call();
        if cpu::what_is_unmodelled(status).is_some() {
            return Performed { succeeded: false, made: None, chosen: composed.chosen };
        }
        let times = if status == Status::SUCCESS { times } else { 1 };
        (1..times).for_each(|_| _ = call());
        states.extend((times > 1).then(|| "repeated".to_owned()));
        let succeeded = [Status::SUCCESS, Status::NOT_READY].contains(&status);

        composed.before.iter().for_each(|step| self.write(Deed::Plain(step.clone())));
        let made =
            effect.made().filter(|_| succeeded).and_then(|output| self.adopt(&composed, effect, output));
        let touched = match made.filter(|&id| self.objects[id].buffer.is_pooled) {
            Some(buffer) => vec![Touch::whole(buffer, &self.objects, true)],
            None => touches.all.clone(),
        };
        self.follow_order(&composed, effect, &touches, &touched, succeeded, made);
        if succeeded {
            states::follow(&composed, effect, &touches, made, &mut self.objects);
            if is_captured {
                self.captured.extend(states::of_contents(&composed, effect, &touches));
            }
        }
        self.follow_lives(&composed, effect, succeeded);
        self.follow_last_error(&composed, succeeded);

        let is_first_use = composed.outputs.iter().all(|(_, name)| self.outputs.insert(name.clone()));
        let may_be_declared =
            is_first_use && !was_capturing && self.situation.device == 0 && composed.outputs.len() == 1;
        let declaration =
            made.filter(|_| may_be_declared).and_then(|id| self.objects[id].declaration(effect));
        let parameters = composed.function.description().parameters;
        let is_about_an_object = composed.chosen.iter().any(|&id| self.objects[id].is_owned);
        // Any other output is a fact about the machine.
        let has_outputs = is_about_an_object && made.is_none();
        let answer = answers::of_call(&composed, status, has_outputs);
        let outputs = composed.outputs.into_iter().filter(|_| has_outputs);
        self.write(Deed::Call(Call {
            function: composed.function,
            step: composed.step,
            declaration,
            times,
            answer,
            is_during_a_capture: was_capturing,
            is_vital: succeeded && (is_vital || made.is_some_and(|id| self.objects[id].kind == Kind::Buffer)),
            states: states.into_iter().collect(),
            outputs: outputs.map(|(position, name)| (parameters[position].name.to_owned(), name)).collect(),
        }));
        Performed { succeeded, made, chosen: composed.chosen }
    }

    /// Nothing for an output that was null, and for memory of no size.
    fn adopt(&mut self, composed: &Composed, effect: Effect, output: Output) -> Option<Id> {
        let (_, name) = composed.outputs.iter().find(|(position, _)| *position == output.position)?;
        let word =
            described(composed.function, &composed.words).pointees.read::<u64>(output.address as u64)?;
        let kind = composed.function.description().parameters[output.position].kind.output()?;
        let kind = if let Type::Handle(kind) = kind { Kind::Handle(kind) } else { Kind::Buffer };
        let mut object =
            Object { is_owned: true, device: self.situation.device, ..Object::new(kind, name.clone(), word) };
        let (memory, flags, is_pooled) = match effect {
            Effect::Allocate { buffer, flags } => (buffer.memory, flags, false),
            Effect::AllocateInStream { buffer, .. } => (buffer.memory, 0, true),
            _ => Default::default(),
        };
        match kind {
            Kind::Buffer => {
                let size = composed.sketch.width * composed.sketch.height;
                // CUDA gives write-combined memory another address on the device.
                let suits_kernels =
                    memory != Memory::Pinned || flags & host_flag::WRITE_COMBINED.value(Backend::Cpu) == 0;
                object.buffer = Buffer { memory, size, is_pooled, suits_kernels, ..Buffer::default() };
                object.states.extend(is_pooled.then(|| "memory from a pool".to_owned()));
                object.states.extend((composed.sketch.height > 1).then(|| "pitched memory".to_owned()));
            }
            EVENT => object.note(states::UNRECORDED),

            NODE | EXECUTABLE => {
                object.graph = composed.chosen.iter().copied().find(|&id| self.objects[id].kind == GRAPH)
            }
            GRAPH if matches!(effect, Effect::OnGraph(OnGraph::EndCapture { .. })) => {
                object.states = std::mem::take(&mut self.captured);
                object.note("captured graph");
            }
            _ => {}
        }
        (word != 0).then(|| self.objects.add(object))
    }

    fn follow_order(
        &mut self,
        composed: &Composed,
        effect: Effect,
        touches: &Touches,
        touched: &[Touch],
        succeeded: bool,
        made: Option<Id>,
    ) {
        let (caller, stream) = (self.caller(), self.stream_of(effect));
        let events = composed.chosen.iter().map(|&id| &self.objects[id]).filter(|it| it.kind == EVENT);
        let events = events.map(|it| Event(it.word as usize)).collect();
        if let Effect::Destroy { handle } = effect
            && self
                .objects
                .find(STREAM, handle.value)
                .is_some_and(|id| Kind::Handle(handle.kind) == STREAM && self.objects[id].is_owned)
        {
            let end = OnGraph::EndCapture {
                stream: Stream(handle.value),
                graph: Output { position: 0, address: 0 },
            };
            self.ledger.follow(Effect::OnGraph(end), Vec::new(), caller, false, 0);
        }
        // A runtime may queue nothing for such a call, which then orders no other streams either.
        let is_idle = match effect {
            Effect::OnGraph(OnGraph::Launch { .. }) => touched.is_empty(),
            _ => touches.shape.is_some_and(|bytes| bytes.span() == 0),
        };
        let succeeded = succeeded && !is_idle;
        let point =
            self.ledger.follow(effect, events, caller, succeeded, made.map_or(0, |id| self.objects[id].word));
        for touch in touched {
            self.objects[touch.buffer].buffer.is_unchecked |= touch.is_write;
        }
        let (Some(stream), Some(point), true) = (stream, point, succeeded) else { return };
        let device =
            if self.objects[stream].is_owned { self.objects[stream].device } else { self.situation.device };
        self.ledger.add(touched, &point, Origin { stream, device });

        let is_staged = matches!((effect, touches.copy), (Effect::Copy { form, .. }, Some([from, to])) if blocking::is_staged(from, to, form));
        if !is_staged && rules::blocking(effect, touches, &self.objects).is_some_and(Blocking::is_certain) {
            let work = Work::Stream(self.objects[stream].stream());
            self.ledger.follow(Effect::Synchronize { work }, Vec::new(), caller, true, 0);
        }
    }

    fn follow_lives(&mut self, composed: &Composed, effect: Effect, succeeded: bool) {
        let is_defining = matches!(effect, Effect::OnGraph(effect) if effect.defined().is_some());
        let is_external = matches!(
            effect,
            Effect::Record { flags: 1.., .. }
                | Effect::WaitForEvent { flags: 1.., .. }
                | Effect::Launch { .. }
        );
        let may_be_captured = self.objects.live(STREAM).any(|id| self.objects[id].may_lead_a_capture)
            && effect.stream().is_some();
        for &id in &composed.chosen {
            let object = &mut self.objects[id];
            object.is_in_a_graph |= match object.kind {
                Kind::Buffer => is_defining || may_be_captured,
                EVENT => is_defining || may_be_captured && is_external,
                Kind::Handle(HandleKind::Pool) => may_be_captured,
                _ => false,
            };
            match (effect, object.kind) {
                (Effect::Pin { .. }, _) => {
                    object.buffer.may_be_pinned = true;
                    object.buffer.memory = if succeeded { Memory::Pinned } else { Memory::Pageable };
                }
                (Effect::Unpin { .. }, _) if succeeded => object.buffer.memory = Memory::Pageable,
                (Effect::OnGraph(OnGraph::BeginCapture { .. }), STREAM) => object.may_lead_a_capture = true,

                // A capture that fails may destroy it, and one that ends gives it again.
                (Effect::OnGraph(OnGraph::BeginCapture { .. }), GRAPH) => self.objects.retire(id),
                _ if object.is_owned && effects::ended_argument(composed.function).is_some() => {
                    let ended =
                        composed.words[effects::ended_argument(composed.function).unwrap_or_default()];
                    if object.word == ended {
                        self.objects.retire(id);
                    }
                }
                _ => {}
            }
        }
        // A function with a default stream of its own is not given the stream that it captures.
        if let Effect::OnGraph(OnGraph::BeginCapture { stream, .. }) = effect
            && let Some(id) = self.objects.find(STREAM, stream.0)
        {
            self.objects[id].may_lead_a_capture = true;
        }
        if let (Effect::SetDevice { device }, true) = (effect, succeeded) {
            self.situation.device = device;
        }
        for id in Vec::from_iter(self.objects.live(STREAM)) {
            let stream = &self.objects[id];
            if stream.is_owned || stream.stream() == Stream::PER_THREAD && self.situation.thread.is_none() {
                let capture = self.device.capture_of(stream.word);
                let stream = &mut self.objects[id];
                if std::mem::replace(&mut stream.capture, capture) != Capture::None
                    && capture == Capture::None
                {
                    stream.may_lead_a_capture = false;
                    stream.note(if succeeded {
                        "stream whose capture has ended"
                    } else {
                        "stream whose capture has failed"
                    });
                }
            }
        }
    }

    fn follow_last_error(&mut self, composed: &Composed, succeeded: bool) {
        let description = composed.function.description();
        match description.reports {
            _ if self.situation.thread.is_some() => {}
            Reports::LastErrorOnce => self.last_error.clear(),
            Reports::LastError => {}
            _ if succeeded => {
                self.last_error.extend((!self.last_error.is_empty()).then_some("success after an error"))
            }
            _ if description.library == Library::Driver => {
                _ = self.last_error.insert("error of a driver function")
            }
            _ => _ = self.last_error.insert("after an error"),
        }
    }

    /// For a buffer that the host can see, and that no work touches.
    pub fn fill_from_the_host(&mut self, buffer: Id, first: u8) {
        let object = &mut self.objects[buffer];
        let (step, bytes) = data::ramp(&object.name, object.buffer.size, first);
        device::store(object.word, &bytes);
        object.buffer.is_written = true;
        self.write(Deed::Plain(step));
    }

    /// `visible` is the buffer itself, or else the one that it has been copied to.
    pub fn check(&mut self, buffer: Id, visible: Id) {
        self.objects[buffer].buffer.is_unchecked = false;
        let (Buffer { size, .. }, visible) = (&self.objects[buffer].buffer, &self.objects[visible]);
        let bytes = device::contents(visible.word, *size);
        let (answer, pieces) = (answers::of_bytes(&bytes), data::checks(&visible.name, &bytes));
        self.write(Deed::Check(Check { buffer: visible.name.clone(), size: *size, answer, pieces }));
    }
}
