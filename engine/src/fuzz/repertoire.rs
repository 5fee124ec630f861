//! The functions that programs may call, as the description tells them from the others.

use std::sync::OnceLock;

use crate::api::constants::{Enumeration, Member};
use crate::api::types::HandleKind;
use crate::api::{
    Backend, Direction, Function, Library, Needs, Queues, Release, Reports, Returns, Type, Vendor,
};
use crate::cpu;
use crate::effects::graph::Defined;
use crate::effects::{self, Effect, OnGraph};

/// The kinds of handle that a program makes, uses and destroys, in the order in which its end destroys them.
pub const OWNED: [HandleKind; 6] = [
    HandleKind::GraphExec,
    HandleKind::Graph,
    HandleKind::GraphNode,
    HandleKind::Event,
    HandleKind::Pool,
    HandleKind::Stream,
];

/// The name of a function's kind of effect, such as `Copy` or `AddNode`. Functions that share one often share a bug.
pub fn kind_of(function: Function) -> Option<&'static str> {
    static KINDS: [OnceLock<Option<String>>; Function::ALL.len()] = [const { OnceLock::new() }; _];
    let name = || match effects::kind_of(function) {
        Effect::None => None,
        Effect::Destroy { handle } => Some(format!("Destroy{:?}", handle.kind)),
        Effect::OnGraph(OnGraph::Create { .. }) => Some("CreateGraph".to_owned()),
        Effect::OnGraph(OnGraph::Launch { .. }) => Some("LaunchGraph".to_owned()),
        Effect::OnGraph(effect) => Some(variant(effect)),
        effect => Some(variant(effect)),
    };
    KINDS[function as usize].get_or_init(name).as_deref()
}

/// The name of an enum's variant.
pub fn variant(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// As a scenario for that runtime writes it.
pub fn name_of(function: Function, release: Release) -> &'static str {
    let description = function.description();
    let own = description.on(release).filter(|_| release.backend != Backend::Cpu).map(|it| it.name);
    own.or(description.names().next()).expect("every function has a name")
}

/// Those that both `cpu` and that runtime have.
pub fn members(enumeration: &Enumeration, release: Release) -> impl Iterator<Item = &'static Member> {
    enumeration.members.iter().filter(move |it| it.on(release).is_some() && it.on(Release::CPU).is_some())
}

/// Those that a program can call safely on that runtime if its library has them, and that `cpu` can judge.
pub fn candidates(release: Release) -> Vec<Function> {
    let is_candidate = |&function: &Function| {
        let description = function.description();
        // On `cpu`, a name that several functions have had stands for the latest of them.
        let is_latest = || match description.latest(Vendor::Hip) {
            Some(_) => description.on(Release { backend: Backend::Hip, version: u32::MAX - 1 }).is_some(),
            None => description.on(Release::CPU).is_some(),
        };
        description.is_direct()
            && if release.backend == Backend::Cpu { is_latest() } else { description.exists_on(release) }
            && matches!(description.library, Library::Runtime | Library::Driver)
            && description.needs != Needs::OwnContext
            && description.returns == Returns::Status
            && description.queues == Queues::AsItsEffectSays
            && cpu::is_modelled(function)
            && stays_in_its_program(function)
            && description.parameters.iter().all(|it| can_be_given(it.kind, function, release))
    };
    Function::ALL.iter().copied().filter(is_candidate).collect()
}

pub fn takes_a_kernels_handle(function: Function) -> bool {
    let is_one = |kind: Type| matches!(kind, Type::Handle(HandleKind::Kernel));
    let has_one = |kind: Type| {
        kind.inner()
            .and_then(Type::as_struct)
            .is_some_and(|it| it.fields().iter().any(|field| is_one(field.kind)))
    };
    function.description().parameters.iter().any(|it| is_one(it.kind) || has_one(it.kind))
}

/// Many programs share a process, so none may change what it cannot put back, or wait for what may never come.
fn stays_in_its_program(function: Function) -> bool {
    let description = function.description();
    match effects::kind_of(function) {
        Effect::None => {
            let answers = description.parameters.iter().any(|it| {
                matches!(
                    it.kind,
                    Type::Pointer { direction: Direction::Out, .. }
                        | Type::List { direction: Direction::Out, .. }
                )
            });
            let changes_an_object = description.parameters.first().is_some_and(|it| match it.kind {
                Type::Handle(kind) => OWNED.contains(&kind),
                kind => matches!(kind, Type::Bytes(Direction::Named, _)),
            });
            answers || changes_an_object || description.reports != Reports::Itself
        }
        Effect::OnGraph(effect) => !matches!(effect.defined(), Some(Defined::Free(_) | Defined::Words(_))),
        Effect::Create { handle } => {
            let made = description.parameters[handle.position].kind.output();
            let takes_a_descriptor = description.parameters.iter().any(|it| matches!(it.kind, Type::Address));
            matches!(made, Some(Type::Handle(HandleKind::Pool))) && !takes_a_descriptor
        }
        Effect::SetDevice { .. }
        | Effect::CreateStream { .. }
        | Effect::CreateEvent { .. }
        | Effect::Destroy { .. }
        | Effect::Allocate { .. }
        | Effect::AllocateInStream { .. }
        | Effect::FindKernel { .. }
        | Effect::Free { .. }
        | Effect::FreeInStream { .. }
        | Effect::Pin { .. }
        | Effect::Unpin { .. }
        | Effect::Copy { .. }
        | Effect::Fill { .. }
        | Effect::WriteWord { .. }
        | Effect::Launch { .. }
        | Effect::CallHost { .. }
        | Effect::Queue { .. }
        | Effect::Record { .. }
        | Effect::WaitForEvent { .. }
        | Effect::Synchronize { .. }
        | Effect::Query { .. } => true,
        _ => false,
    }
}

fn can_be_given(kind: Type, function: Function, release: Release) -> bool {
    let parameters = function.description().parameters;
    match kind {
        Type::Number(_) | Type::Device | Type::Reserved | Type::Address | Type::Bytes(..) => true,
        Type::HostStub | Type::AnyKernel | Type::KernelArguments(_) | Type::LaunchExtra(_) => true,
        Type::HostFunction | Type::StreamCallback | Type::CallbackData(_) => true,
        Type::Enum(enumeration) => members(enumeration, release).next().is_some(),
        Type::Handle(kind) => OWNED.contains(&kind) || kind == HandleKind::Kernel,
        Type::Struct(_) => is_plain_struct(kind),
        Type::Pointer { direction: Direction::Out, to, is_used_later: false } => match *to {
            Type::Struct(kind) => !kind.is_ipc_handle() && !kind.is_union(),
            Type::Descriptor | Type::Pitched(_) | Type::Text => false,
            _ => true,
        },
        Type::Pointer { to, is_used_later: false, .. } => {
            is_plain_struct(*to) || matches!(to, Type::HeldBy(_) | Type::Number(_))
        }
        // These are null: only the count is asked for, or there is no log.
        Type::List { direction: Direction::Out, count, .. } => parameters[count].kind.output().is_some(),
        Type::Chars(_) => kind_of(function).is_some(),
        Type::List { of, .. } => matches!(of, Type::Handle(HandleKind::GraphNode)) || is_plain_struct(*of),
        _ => false,
    }
}

/// Which member of a union counts is not described, and a struct that takes memory makes a buffer with a life of its own.
pub fn is_plain_struct(kind: Type) -> bool {
    let Type::Struct(kind) = kind else { return false };
    let is_plain = |field: Type| match field {
        Type::Struct(_) => is_plain_struct(field),
        _ => !matches!(field, Type::Buffer(..)),
    };
    !kind.is_union() && !kind.is_ipc_handle() && kind.fields().iter().all(|field| is_plain(field.kind))
}
