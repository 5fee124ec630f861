//! The calls that a program may not make at some moment, because it could then hang or go wrong by its own fault.

use super::arguments::Composed;
use super::choosing::Situation;
use super::objects::{Objects, STREAM};
use super::touches::Touches;
use crate::api::constants::register_flag;
use crate::api::types::HandleKind;
use crate::api::{Backend, Memory, Reports};
use crate::effects::blocking::{self, Blocking, Blocks};
use crate::effects::{self, Effect, OnGraph};

/// `is_ending` says that every graph has been destroyed.
pub fn permit(
    composed: &Composed,
    effect: Effect,
    touches: &Touches,
    objects: &Objects,
    situation: Situation,
    is_ending: bool,
) -> bool {
    let ends_a_life =
        effects::ended_argument(composed.function).is_some() || matches!(effect, Effect::Unpin { .. });
    let is_in_a_graph = composed.chosen.iter().any(|&id| objects[id].is_in_a_graph);
    let is_sound = match effect {
        // The other flags forbid writes, or stand for a device's registers.
        Effect::Pin { flags, .. } => {
            let unsafe_flags = register_flag::READ_ONLY.value(Backend::Cpu) | 4;
            flags & unsafe_flags == 0
        }
        // A capture may take memory that the device cannot reach, and refuse nothing until the graph runs.
        Effect::WriteWord { .. } if objects.live(STREAM).any(|id| objects[id].may_lead_a_capture) => {
            touches.all.iter().all(|touch| {
                let buffer = &objects[touch.buffer].buffer;
                !buffer.is_pooled && buffer.memory != Memory::Managed
            })
        }
        _ => is_ending || !(ends_a_life && is_in_a_graph),
    };
    let has_own_default_stream = composed.function.description().is_per_thread;
    is_sound
        && !(has_own_default_stream && (situation.thread.is_some() || situation.devices > 1))
        && (!situation.is_gate_shut || never_blocks(composed, effect, touches, objects))
        && (situation.thread.is_none() || suits_another_thread(effect))
        && (situation.half.is_none() || keeps_to_its_half(effect, touches, objects, situation))
}

/// On either vendor's runtime, for a copy or a fill.
pub fn blocking(effect: Effect, touches: &Touches, objects: &Objects) -> Option<Blocking> {
    match (effect, touches.copy) {
        (Effect::Copy { copied, form, .. }, Some([from, to])) if copied.is_between_devices() => {
            Some(blocking::copy_between_devices(from, to, form))
        }
        (Effect::Copy { form, .. }, Some([from, to])) => Some(blocking::copy(from, to, form)),
        (Effect::Fill { form, .. }, _) => {
            Some(blocking::fill(objects[touches.all.first()?.buffer].buffer.memory, form))
        }
        _ => None,
    }
}

/// HIP's streams share four queues, so even a wait for a stream that is not held may not end.
fn never_blocks(composed: &Composed, effect: Effect, touches: &Touches, objects: &Objects) -> bool {
    let may_be_pinned = touches.all.iter().any(|touch| objects[touch.buffer].buffer.may_be_pinned);
    match effect {
        Effect::Copy { copied, .. } if copied.is_between_devices() => false,
        // CUDA has been seen to block in these.
        Effect::Copy { .. } if touches.copy.is_some_and(|ends| ends.contains(&Memory::Managed)) => false,
        Effect::Copy { .. } | Effect::Fill { .. } => {
            !may_be_pinned
                && blocking(effect, touches, objects)
                    == Some(Blocking { hip: Blocks::Never, cuda: Blocks::Never })
        }
        // HIP runs a cooperative kernel in a queue of its own, once the stream has finished.
        Effect::Launch { manner, .. } => !manner.is_cooperative,
        Effect::Destroy { handle } => handle.kind == HandleKind::Event,
        Effect::None => composed.function.description().reports != Reports::Itself,
        _ => matches!(
            effect,
            Effect::CreateEvent { .. }
                | Effect::Record { .. }
                | Effect::WaitForEvent { .. }
                | Effect::Query { .. }
                | Effect::WriteWord { .. }
                | Effect::CallHost { .. }
        ),
    }
}

/// The main thread would not see a name that another has set, and could not end its capture.
fn suits_another_thread(effect: Effect) -> bool {
    effect.made().is_none()
        && !matches!(effect, Effect::OnGraph(OnGraph::BeginCapture { .. }) | Effect::SetDevice { .. })
}

/// Two threads that only queue work, each in its own streams and on its own buffers, give one result in any order.
fn keeps_to_its_half(effect: Effect, touches: &Touches, objects: &Objects, situation: Situation) -> bool {
    let is_in_own_stream = effect.stream().is_some_and(|stream| effects::Role::of_standard(stream).is_none());
    // A graph may hold the other thread's events, and a blocking call would tell of its work.
    let only_queues =
        !matches!(effect, Effect::OnGraph(_) | Effect::AllocateInStream { .. } | Effect::FreeInStream { .. })
            && !blocking(effect, touches, objects).is_some_and(Blocking::is_certain);
    is_in_own_stream
        && only_queues
        && touches.all.iter().all(|touch| situation.may_use(touch.buffer, &objects[touch.buffer]))
}
