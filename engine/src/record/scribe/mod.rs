//! Turns calls into a scenario, one by one in the order of their moments.

mod arguments;
mod data;
mod declarations;
mod files;
mod gaps;
mod host_functions;
mod kernels;
mod loops;
mod memory;
mod objects;
mod order;
mod questions;
mod spelling;
mod strands;

use std::ops::Range;
use std::time::Duration;

use super::call::{Background, Blob, RecordedCall};
use crate::api::types::HandleKind;
use crate::api::{Direction, Function, Release, Status, Type};
use crate::effects::{self, Callback, Effect, Form, OnGraph, Work};
use crate::limits;
use crate::tree::build::{map, op};
use crate::tree::{Op, Origin, Scalar, Scenario, Step, Value};
use arguments::Arguments;
use data::Data;
pub use files::Files;
use gaps::{Gaps, Obstacle};
use host_functions::HostFunctions;
use kernels::Kernels;
use memory::HostBuffers;
use objects::{DEFAULT_STREAM, Id, Kind, Maker, Objects};
use order::{Access, Moment, Order, Use};
use questions::Choices;
use strands::Strands;

/// Each object takes up to four of a thread's values.
const MOST_OBJECTS: usize = limits::SLOTS as usize / 5;

#[derive(Clone, Copy)]
pub struct Manner {
    pub keeps_questions: bool,
    /// Whether the application was ended from outside.
    pub was_ended: bool,
    /// Whether it left through `exit`, and so without waiting for a thread that was still in a call.
    pub has_exited: bool,
    pub timeout: Option<Duration>,
}

/// What the comment at the end of a step's line says. It travels as the step's origin.
#[derive(Clone, Copy)]
pub enum Mark {
    Recorded = 1,
    Unreturned,
}

pub struct Draft {
    pub scenario: Scenario,
    /// With those of steps that have gone again.
    pub files: Vec<(String, Blob)>,
    pub warnings: Vec<String>,
}

/// All that gives an argument its name.
struct Names<'a> {
    release: Release,
    objects: Objects,
    kernels: Kernels<'a>,
    memory: HostBuffers,
    files: Files,
    gaps: Gaps,
    open_captures: usize,
    last_device: i32,
}

/// The steps of a call that matters only if another needs one of its `objects`.
struct Optional {
    thread: usize,
    steps: Range<usize>,
    objects: Vec<Id>,
    uses: Vec<Id>,
}

pub struct Scribe<'a> {
    manner: Manner,
    names: Names<'a>,
    data: Data<'a>,
    host_functions: HostFunctions,
    order: Order,
    strands: Strands,
    choices: Choices,
    /// CUDA's own libraries retain theirs unseen, and release them in the open.
    retained_contexts: usize,
    optional: Vec<Optional>,
}

impl Mark {
    fn on(self, step: Step) -> Step {
        Step { origin: Origin { file: self as u32, offset: 0 }, ..step }
    }

    pub fn of(origin: Origin) -> Option<Self> {
        [Self::Recorded, Self::Unreturned].into_iter().find(|&mark| mark as u32 == origin.file)
    }

    pub fn comment(self) -> &'static str {
        match self {
            Self::Recorded => "as recorded",
            Self::Unreturned => "never returned",
        }
    }
}

/// The application's, which stays text.
fn text(text: &str) -> Value {
    Value::Scalar(if text == "null" {
        Scalar::quoted(text)
    } else {
        Scalar::plain(text.replace("${", "$${"))
    })
}

impl Names<'_> {
    fn is_capturing(&self) -> bool {
        self.open_captures > 0
    }
}

impl<'a> Scribe<'a> {
    pub fn new(background: &'a Background, manner: Manner, files: Files) -> Self {
        let names = Names {
            release: background.release,
            objects: Objects::new(),
            kernels: Kernels::new(background),
            memory: HostBuffers::default(),
            files,
            gaps: Gaps::default(),
            open_captures: 0,
            last_device: 0,
        };
        let (order, strands, choices, optional) = Default::default();
        let (data, host_functions) = (Data::new(&background.store), HostFunctions::of(&background.host_runs));
        Self { manner, names, data, host_functions, order, strands, choices, retained_contexts: 0, optional }
    }

    /// Gives false if a scenario has no room for the call.
    pub fn take(&mut self, call: &RecordedCall) -> bool {
        if self.strands.are_full() || self.names.objects.len() > MOST_OBJECTS {
            return false;
        }
        match &call.function {
            Err(name) => self.names.gaps.leave_out(name, Obstacle::Undescribed),
            &Ok(function) => {
                if let Err(obstacle) = self.write(call, function) {
                    self.names.gaps.leave_out(self.name_of(function), obstacle);
                }
            }
        }
        true
    }

    fn name_of(&self, function: Function) -> &'static str {
        let (description, release) = (function.description(), self.names.release);
        let own = description.on(release).map(|it| it.name).or(description.name(release.vendor()));
        own.or(description.names().next()).unwrap_or_default()
    }

    fn write(&mut self, call: &RecordedCall, function: Function) -> Result<(), Obstacle> {
        if self.names.kernels.absorb(call, function, &mut self.names.objects) {
            return Ok(());
        }
        let effect = effects::kind_of(function);
        if !self.manner.keeps_questions && self.choices.is_repeated(call, function, effect) {
            return Ok(());
        }
        let is_idle =
            !self.manner.keeps_questions && questions::is_idle(call, function, effect, self.names.release);
        if is_idle && !questions::gives_something_new(call, function, &self.names.objects) {
            return Ok(());
        }
        if call.is_in_host_function {
            return Err(Obstacle::InHostFunction);
        }
        if function.original() == Function::DevicePrimaryCtxRelease && call.has_succeeded() {
            self.retained_contexts =
                self.retained_contexts.checked_sub(1).ok_or(Obstacle::unknown(HandleKind::Context))?;
        }
        let function = kernels::form_for_its_kernel(call, function, &self.names.objects);
        let is_optional = is_idle
            || questions::loads_code(function) && call.has_succeeded() && !self.manner.keeps_questions;
        let mut arguments = match arguments::write(call, function, is_optional, &mut self.names) {
            // A call that needs its answer is left out, with a warning.
            Err(_) if is_idle => return Ok(()),
            arguments => arguments?,
        };
        let ended = effects::ended_argument(function)
            .and(arguments.touches.first().map(|it| it.buffer).or(arguments.handles.first().copied()));
        let mut uses = self.uses(function, effect, &arguments, ended);

        let (thread, start) = (call.thread, self.strands.position(call.thread));
        self.push_steps(call, function, effect, &mut arguments, &mut uses);
        let (end, returned) = (self.strands.position(thread), call.ending.map_or(u64::MAX, |it| it.clock));
        let moment = Moment { thread, start, end, began: call.moment(), returned };
        self.order.take(moment, &uses).into_iter().for_each(|wait| self.strands.wait(thread, wait));
        if call.has_succeeded() {
            self.note_success(call, effect, moment, &arguments, ended);
        }
        if let Effect::OnGraph(OnGraph::EndCapture { .. }) = effect {
            self.names.open_captures = self.names.open_captures.saturating_sub(1);
        }

        let objects = &mut self.names.objects;
        uses.iter().for_each(|it| objects.note_use(it.object, thread, arguments.made.contains(&it.object)));
        let uses = uses.iter().map(|it| it.object);
        let unloaded = ended
            .filter(|&id| objects[id].is_optional && objects[id].kind == Kind::Handle(HandleKind::Module));
        if is_optional || unloaded.is_some() && call.has_succeeded() {
            let objects = arguments.made.into_iter().chain(unloaded).collect();
            self.optional.push(Optional { thread, steps: start..end, objects, uses: uses.collect() });
        } else {
            uses.for_each(|id| objects[id].is_needed = true);
        }
        Ok(())
    }

    fn uses(&self, function: Function, effect: Effect, arguments: &Arguments, ended: Option<Id>) -> Vec<Use> {
        let only_asks = questions::only_asks(function, effect);
        let access = |id: Id| match (self.names.objects[id].kind, effect) {
            _ if ended == Some(id) => Access::Change,
            (Kind::Handle(HandleKind::Stream), _) if self.names.is_capturing() => Access::Change,
            _ if only_asks => Access::Use,
            (
                Kind::Handle(HandleKind::Stream),
                Effect::Synchronize { .. } | Effect::Query { .. } | Effect::Record { .. },
            ) => Access::Observe,
            (Kind::Handle(HandleKind::Stream), Effect::WaitForEvent { .. }) => Access::Change,
            (Kind::Handle(HandleKind::Event), Effect::Record { .. } | Effect::Launch { .. }) => {
                Access::Change
            }
            (_, Effect::OnGraph(OnGraph::Launch { .. })) => Access::Use,
            (_, Effect::None | Effect::OnGraph(_)) => Access::Change,
            _ => Access::Use,
        };
        let names_a_stream = || {
            function
                .description()
                .parameters
                .iter()
                .any(|it| matches!(it.kind, Type::Handle(HandleKind::Stream)))
        };
        let is_in_default_stream = matches!(effect, Effect::Copy { .. } | Effect::Fill { .. })
            && !function.description().is_per_thread
            && !names_a_stream();
        let handles = arguments.handles.iter().copied().chain(is_in_default_stream.then_some(DEFAULT_STREAM));
        let handles = handles.map(|object| Use { object, access: access(object), is_queued: false });
        let buffers = arguments.touches.iter().map(|touch| Use {
            object: touch.buffer,
            access: if touch.direction == Direction::In || only_asks { Access::Use } else { Access::Change },
            is_queued: effect.stream().is_some(),
        });
        let made = arguments.made.iter().map(|&object| Use {
            object,
            access: Access::Change,
            is_queued: effect.stream().is_some(),
        });
        handles.chain(buffers).chain(made).collect()
    }

    /// The call's own step, and those that go with its data.
    fn push_steps(
        &mut self,
        call: &RecordedCall,
        function: Function,
        effect: Effect,
        arguments: &mut Arguments,
        uses: &mut Vec<Use>,
    ) {
        let thread = call.thread;
        arguments.made.iter().for_each(|&id| self.data.renew(id));
        if let Some(fill) = self.data.fill(call, &arguments.touches, &mut self.names) {
            let filled =
                arguments.touches.iter().filter(|it| it.direction == Direction::In).map(|it| it.buffer);
            for object in filled.filter(|&id| self.names.objects[id].value != 0) {
                // The application may have polled to learn that an earlier copy was done with the buffer.
                self.strands.insist_on_polls(thread);
                uses.push(Use { object, access: Access::Change, is_queued: true });
            }
            self.strands.push(thread, fill);
        }
        arguments.before.drain(..).for_each(|step| self.strands.push(thread, step));

        let step = self.step(call, function, effect, std::mem::take(&mut arguments.values));
        if let (Effect::Query { .. }, Some(status @ (Status::SUCCESS | Status::NOT_READY))) =
            (effect, call.status())
        {
            self.strands.push_poll(thread, step, status == Status::SUCCESS);
        } else {
            self.strands.push(thread, step);
        }
        if call.ending.is_none() {
            self.strands.note_unreturned(thread);
        }

        if call.has_succeeded() {
            self.data.follow(effect, arguments, &self.names.objects);
        }
        for (object, check) in self.data.checks(call, &mut self.names) {
            if let Effect::Query { .. } = effect {
                self.strands.insist_on_polls(thread);
            }
            self.strands.push(thread, check);
            uses.push(Use { object, access: Access::Use, is_queued: false });
        }
    }

    fn step(&self, call: &RecordedCall, function: Function, effect: Effect, mut values: Vec<Value>) -> Step {
        let step = match effect {
            // The op takes fewer lines than the direct call.
            Effect::CallHost { function: kind, .. }
                if call.has_succeeded() && !function.description().is_per_thread =>
            {
                let mut fields = map([("stream", values.swap_remove(0))]);
                if let Callback::StreamCallback(_) = kind {
                    fields.set("via", "stream_callback".into());
                }
                op("callback", Value::Map(fields)).around(self.host_functions.steps(call.begin))
            }
            _ => Step::new(Op::Call { function: self.name_of(function).to_owned(), arguments: values }),
        };
        let either = || Value::List(vec!["success".into(), "not_ready".into()]);
        let is_a_poll = matches!(effect, Effect::Query { .. });
        match call.ending.map(|ending| ending.status) {
            None => Mark::Unreturned.on(step),
            Some(None) => step.with("expect", "any"),
            Some(Some(Status::NOT_READY)) => step.with("expect", either()),
            Some(Some(Status::SUCCESS)) if is_a_poll => step.with("expect", either()),
            Some(Some(Status::SUCCESS)) => step,
            Some(Some(status)) => {
                let name =
                    status.named(self.names.release.backend).map_or(status.0.to_string(), |it| it.portable());
                Mark::Recorded.on(step.with("expect", name))
            }
        }
    }

    fn note_success(
        &mut self,
        call: &RecordedCall,
        effect: Effect,
        moment: Moment,
        arguments: &Arguments,
        ended: Option<Id>,
    ) {
        let objects = &mut self.names.objects;
        ended.into_iter().for_each(|id| objects.destroy(id, moment.thread));
        match effect {
            Effect::Synchronize { work } | Effect::Query { work } => {
                self.order.note_sync(moment, matches!(work, Work::Device))
            }
            Effect::Copy { form: Form::Synchronous, .. } => self.order.note_sync(moment, false),
            Effect::OnGraph(OnGraph::BeginCapture { .. }) => self.names.open_captures += 1,
            Effect::SetDevice { .. } => {
                self.names.last_device = self.names.last_device.max(call.words[0] as i32)
            }
            Effect::RetainPrimaryContext { .. } => self.retained_contexts += 1,
            Effect::Unpin { .. } => {
                let declared = arguments
                    .touches
                    .iter()
                    .map(|it| it.buffer)
                    .filter(|&id| objects[id].maker == Maker::Declaration);
                Vec::from_iter(declared).into_iter().for_each(|id| objects.unbind(id));
            }
            _ => {}
        }
    }

    /// The error is how many steps there are, if that is too many.
    pub fn finish(mut self) -> Result<Draft, usize> {
        let Names { objects, .. } = &mut self.names;
        // An object is used only after it is made, so one pass from the end finds all that is needed.
        for optional in self.optional.iter().rev() {
            if optional.objects.iter().any(|&id| objects[id].is_needed) {
                optional.uses.iter().for_each(|&id| objects[id].is_needed = true);
            }
        }
        for optional in
            self.optional.into_iter().filter(|it| !it.objects.iter().any(|&id| objects[id].is_needed))
        {
            self.strands.remove(optional.thread, optional.steps);
        }
        if self.manner.was_ended {
            self.strands.keep_spinning();
        }
        let (threads, latches) = self.strands.finish()?;
        let scenario = declarations::scenario(&mut self.names, self.manner, threads, latches);
        Ok(Draft { scenario, warnings: self.names.gaps.warnings(), files: self.names.files.into_list() })
    }
}
