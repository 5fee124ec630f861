//! Makes a call in an observed run: keeps its answer, and learns from it what streams and buffers hold.

use std::cell::Cell;

use super::memory::{Buffers, Due, Touches};
use super::outputs::{self, Left};
use super::watched::WatchedCall;
use super::{Gates, Knowledge, Observer};
use crate::api::{Entry, MAX_ARGUMENTS, Memory, Reports, Returned, Status, Words};
use crate::board::Slots;
use crate::effects::{
    self, Begun, Caller, Effect, Form, Glance, Intent, OnGraph, Progress, Readiness, Size, Work, blocking,
};
use crate::outcome::{Given, Timing};
use crate::program::Callee;
use crate::worker::foreign;
use crate::worker::host_memory::word_at;
use crate::worker::thread::Thread;
use crate::{cpu, os};

thread_local! {
    /// The runtime keeps both for each OS thread.
    static DEVICE: Cell<Option<i32>> = const { Cell::new(Some(0)) };
    /// What timing may have done to the last error.
    static LAST_ERROR: Cell<Timing> = const { Cell::new(Timing::NONE) };
}

/// A call that is about to be made.
struct Underway {
    /// A word for each argument, for a `call` step too.
    arguments: Vec<u64>,
    intent: Intent,
    touches: Touches,
    begun: Begun,
    /// What it asks about.
    polls: Vec<(Work, Glance)>,
}

impl Observer {
    /// What makes the call at a site, once its words are ready.
    pub fn crossing(&self, thread: &Thread, site: u32) -> impl FnOnce(Entry, &Words) -> Returned {
        let watched = &self.calls[&site];
        // Before the call takes its own ticket, which a release in between can only raise.
        let hold = watched.hold.and_then(|(gate, ticket)| Some((gate, ticket.evaluate(thread).ok()?)));
        move |entry, words| {
            let duties = &thread.slot().duties;
            let underway = duties.shielded(|| self.begin(thread, watched, words, hold));
            let returned = foreign::call(entry, words);
            // An abort opens the gates, so what comes after it is not the runtime's own answer.
            if thread.unless_aborted().is_ok() && cpu::what_is_unmodelled(returned.status).is_none() {
                duties.shielded(|| self.end(thread, watched, words, underway, returned));
            }
            returned
        }
    }

    fn begin(
        &self,
        thread: &Thread,
        watched: &WatchedCall,
        words: &Words,
        hold: Option<(u32, u64)>,
    ) -> Underway {
        let count = watched.call.arguments.len();
        let mut arguments = match watched.call.callee {
            Callee::Described(_) => words.to_vec(),
            Callee::Stated(_) => {
                Vec::from_iter((0..count as u64).map(|index| word_at(word_at(words[0], index), 0)))
            }
        };
        arguments.resize(count.max(MAX_ARGUMENTS), 0);
        let touches = watched.touches(thread, &arguments);
        let caller = Caller { thread: os::thread_id(), device: DEVICE.get() };
        let (effect, events) =
            (watched.effect(thread.program(), &arguments), watched.events(&arguments, &touches.changed));
        let asked = match effect {
            Some(Effect::Query { work }) => vec![work],
            _ if watched.reports() == Reports::Events => events.iter().copied().map(Work::Event).collect(),
            _ => Vec::new(),
        };
        let intent = Intent { effect, events, hold, caller };
        self.with_knowledge(thread, |Knowledge { progress, .. }| {
            let polls = asked.into_iter().map(|work| (work, progress.glance(work, caller))).collect();
            Underway { begun: progress.begin(&intent), arguments, intent, touches, polls }
        })
    }

    fn end(
        &self,
        thread: &Thread,
        watched: &WatchedCall,
        words: &Words,
        underway: Underway,
        returned: Returned,
    ) {
        let (program, call, succeeded) = (thread.program(), watched.call, returned.status == Status::SUCCESS);
        let Underway { arguments, intent, touches, begun, polls } = underway;
        let status = call.returns().has_status().then(|| returned.status.name(program.backend));
        let mut given = Given { status, ..Given::default() };
        if succeeded && !call.asks_for_unsteady(program, |value| value.evaluate(thread).ok()) {
            let result = match &call.callee {
                Callee::Stated(stated) if stated.result.is_some() => words[0] + words[1],
                _ => returned.value,
            };
            let left = Left { arguments: &arguments, result, release: program.release() };
            given.outputs = outputs::show(call, &watched.outputs, &left);
        }
        let is_of_c = call.is_of_the_c_library(program);
        let is_racy = program.sites[watched.site as usize].is_racy;
        self.with_knowledge(thread, |knowledge| {
            let readiness = readiness(thread, &mut knowledge.progress, &polls, intent.caller);
            given.defies_order = matches!(
                (readiness, returned.status),
                (Some(Readiness::Ready), Status::NOT_READY) | (Some(Readiness::NotReady), Status::SUCCESS)
            );
            let may_miss_a_gate = match self.gates {
                Gates::None => false,
                Gates::OfTheMainThread => thread.slot_number() != Slots::MAIN,
                Gates::Unsteady => true,
            };
            let is_open = readiness.is_some_and(|it| it == Readiness::Open || may_miss_a_gate)
                || (intent.effect.is_none() && returned.status == Status::NOT_READY);
            let own = Timing { readiness: is_open, racy: is_racy, ..Timing::NONE };
            let timing = Timing { outputs: is_of_c, ..with_last_error(watched.reports(), own) };
            self.keep(knowledge, thread, watched.site, &given, timing);

            let created = match intent.effect {
                Some(Effect::CreateStream { stream: it, .. } | Effect::CreateEvent { event: it, .. })
                    if succeeded =>
                {
                    watched.written(it)
                }
                _ => None,
            };
            let work =
                knowledge.progress.end(&intent, begun, succeeded, created.unwrap_or_default() as usize);
            if succeeded {
                let unsteady = self.unsteady[watched.site as usize];
                let has_unsteady_kernel = self.has_unsteady_kernels && !call.kernel_words().is_empty();
                let parameters =
                    call.function().map_or(&[][..], |function| function.description().parameters);
                let is_marked = parameters.iter().any(|parameter| parameter.is_unsteady);
                let is_unsteady = unsteady.count
                    || unsteady.inputs
                    || is_racy
                    || is_of_c
                    || has_unsteady_kernel
                    || is_marked;
                learn(knowledge, watched, intent.effect.unwrap_or(Effect::None), &touches, work, is_unsteady);
            }
        });
    }
}

/// Nothing if the call is no poll.
fn readiness(
    thread: &Thread,
    progress: &mut Progress,
    polls: &[(Work, Glance)],
    caller: Caller,
) -> Option<Readiness> {
    let releases = |gate: u32| thread.area().gates[gate as usize].value().into();
    let each = polls
        .iter()
        .map(|(work, before)| Progress::readiness(before, &progress.glance(*work, caller), releases));
    each.reduce(|one, other| match (one, other) {
        (Readiness::NotReady, _) | (_, Readiness::NotReady) => Readiness::NotReady,
        (Readiness::Ready, Readiness::Ready) => Readiness::Ready,
        _ => Readiness::Open,
    })
}

/// What depends on timing in a call's status may stay in the last error, until a call takes that.
fn with_last_error(reports: Reports, own: Timing) -> Timing {
    match reports {
        Reports::LastError => own.or(LAST_ERROR.get()),
        Reports::LastErrorOnce => own.or(LAST_ERROR.take()),
        Reports::Itself | Reports::Events => {
            LAST_ERROR.set(own.or(LAST_ERROR.get()));
            own
        }
    }
}

/// What a call that has succeeded has done to the thread's device and to buffers. `work` is what it has queued.
fn learn(
    Knowledge { buffers, progress, .. }: &mut Knowledge,
    watched: &WatchedCall,
    effect: Effect,
    touches: &Touches,
    work: Option<effects::Point>,
    is_unsteady: bool,
) {
    match effect {
        Effect::SetDevice { device } => DEVICE.set(Some(device)),
        Effect::CreateContext { .. }
        | Effect::PushContext { .. }
        | Effect::PopContext { .. }
        | Effect::SetContext { .. } => DEVICE.set(None),
        Effect::Allocate { buffer, .. } | Effect::AllocateInStream { buffer, .. } => {
            let size = match buffer.size {
                Size::Given(size) => Some(size as u64),
                Size::Rows { pitch, height } => {
                    watched.written(pitch).map(|it| it.saturating_mul(height as u64))
                }
                Size::Written(_) | Size::Inherited => None,
            };
            if let Some((address, size)) = watched.written(buffer.output).zip(size) {
                buffers.add(address, size, buffer.memory);
            }
        }
        Effect::Free { address, .. } | Effect::FreeInStream { address, .. } => buffers.remove(address as u64),
        Effect::Pin { bytes, .. } => buffers.pin(bytes.address as u64),
        Effect::OnGraph(OnGraph::Launch { .. }) if let Some(work) = &work => {
            buffers.note_graph_launch(is_unsteady, work, progress)
        }
        _ => {
            let due = match work {
                Some(_)
                    if watched.is_synchronous_without_an_effect()
                        || is_done_on_return(effect, touches, buffers) =>
                {
                    Due::Now
                }
                Some(work) => Due::With(work),
                None if effect.stream().is_some() || matches!(effect, Effect::OnGraph(_)) => {
                    Due::WithEachGraph
                }
                None => Due::Now,
            };
            buffers.note(touches, is_unsteady, &due, progress);
        }
    }
}

/// Whether both vendors have written a copy's or a fill's bytes by the time that it returns.
fn is_done_on_return(effect: Effect, touches: &Touches, buffers: &Buffers) -> bool {
    let memory_of = |ranges: &[std::ops::Range<u64>]| buffers.memory_at(ranges.first()?.start);
    let from = memory_of(&touches.read).unwrap_or(Memory::Device);
    match (effect, memory_of(&touches.written)) {
        (Effect::Copy { form, .. }, Some(to)) => {
            blocking::copy(from, to, form).is_certain() && !blocking::is_staged(from, to, form)
        }
        (Effect::Copy { form, .. }, None) => form == Form::Synchronous,
        (Effect::Fill { form, .. }, Some(to)) => blocking::fill(to, form).is_certain(),
        _ => false,
    }
}
