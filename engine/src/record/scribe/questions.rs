//! The calls that change nothing, which a scenario can do without.

use std::collections::HashMap;

use super::objects::Objects;
use crate::api::types::{Handle, HandleKind};
use crate::api::{Direction, Function, Library, Queues, Release, Reports, Status, Type, Vendor};
use crate::effects::{Effect, OnGraph};
use crate::record::call::{Purpose, RecordedCall, word_in};

/// Each thread's latest choice of a device or a context. Libraries make the same choice before most calls.
#[derive(Default)]
pub struct Choices(HashMap<usize, (Function, u64)>);

impl Choices {
    pub fn is_repeated(&mut self, call: &RecordedCall, function: Function, effect: Effect) -> bool {
        let pops = matches!(effect, Effect::SetContext { .. }) && call.words[0] == 0;
        match effect {
            Effect::SetDevice { .. } | Effect::SetContext { .. } if call.has_succeeded() && !pops => {
                let choice = (function, call.words[0]);
                return self.0.insert(call.thread, choice) == Some(choice);
            }
            Effect::SetContext { .. }
            | Effect::PushContext { .. }
            | Effect::PopContext { .. }
            | Effect::CreateContext { .. } => {
                self.0.remove(&call.thread);
            }
            Effect::Reset | Effect::Destroy { handle: Handle { kind: HandleKind::Context, .. } } => {
                self.0.clear()
            }
            _ => {}
        }
        false
    }
}

pub fn only_asks(function: Function, effect: Effect) -> bool {
    let description = function.description();
    let kinds = || description.parameters.iter().map(|it| it.kind);
    match effect {
        Effect::FindKernel { .. } | Effect::FindVariable { .. } | Effect::FindSymbol { .. } => true,
        Effect::OnGraph(
            OnGraph::ReadNode { .. }
            | OnGraph::ReadType { .. }
            | OnGraph::FindChild { .. }
            | OnGraph::FindCapture { .. },
        ) => true,
        Effect::None if description.queues == Queues::AsItsEffectSays => {
            let gives_a_list =
                kinds().any(|kind| matches!(kind, Type::List { direction: Direction::Out, .. }));
            let answers = |kind: Type| match kind {
                // Any other value that goes both ways is a setting.
                Type::Pointer { direction: Direction::Inout, .. } => gives_a_list,
                Type::List { of, .. } => gives_a_list || of.output().is_some(),
                _ => kind.output().is_some() || matches!(kind, Type::Chars(_)),
            };
            description.reports.is_the_last_error()
                || !description.returns.has_status()
                || kinds().any(answers)
        }
        _ => false,
    }
}

/// Whether it is a question that has left nothing behind. A failure stays as the last error, except in CUDA's driver.
pub fn is_idle(call: &RecordedCall, function: Function, effect: Effect, release: Release) -> bool {
    let description = function.description();
    let is_harmless = match call.ending.map(|it| it.status) {
        None => false,
        Some(None | Some(Status::SUCCESS)) => true,
        Some(Some(Status::NOT_READY)) => description.reports == Reports::Events,
        Some(Some(_)) => description.library == Library::Driver && release.vendor() == Vendor::Cuda,
    };
    is_harmless && only_asks(function, effect)
}

/// Whether it has given a handle or an address that has no name yet.
pub fn gives_something_new(call: &RecordedCall, function: Function, objects: &Objects) -> bool {
    function.description().parameters.iter().zip(call.words).any(|(parameter, address)| {
        let values = call.bytes(Purpose::Output, address).unwrap_or_default().chunks(8).map(word_in);
        values.filter(|&value| value != 0).any(|value| {
            let known = match parameter.kind.inner() {
                // What is looked up by its name may have the place of something that has gone with its module.
                Some(Type::Handle(_) | Type::Buffer(..)) if call.all(Purpose::Input).next().is_some() => None,
                Some(Type::Handle(kind)) => objects.handle(kind, value),
                Some(Type::Buffer(..)) => {
                    objects.buffer(value).filter(|&(id, offset)| offset < objects[id].size).map(|it| it.0)
                }
                _ => return false,
            };
            known.is_none_or(|id| !objects[id].is_live)
        })
    })
}

pub fn loads_code(function: Function) -> bool {
    function.description().parameters.iter().any(|it| matches!(it.kind, Type::Image | Type::ImagePath))
}
