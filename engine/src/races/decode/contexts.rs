//! Which device each thread works on: the one that it has set, or that of the context on top of its stack.

use std::collections::HashMap;

use crate::api::Needs;
use crate::api::types::Context;
use crate::effects::{self, Call, Effect};
use crate::races::script::Actor;

#[derive(Default)]
pub struct Contexts {
    /// The device of each, by process and handle.
    devices: HashMap<(u32, usize), u64>,
    stacks: HashMap<Actor, Stack>,
}

#[derive(Default)]
struct Stack {
    device: u64,
    /// Each with its device. One that the runtime has put there has no known handle.
    contexts: Vec<(Option<Context>, u64)>,
}

impl Contexts {
    pub fn device(&self, actor: Actor) -> u64 {
        self.stacks.get(&actor).map_or(0, |stack| stack.device)
    }

    /// The thread's current one, if a call has given its handle.
    pub fn current(&self, actor: Actor) -> Option<Context> {
        self.stacks.get(&actor)?.contexts.last()?.0
    }

    pub fn start_thread(&mut self, actor: Actor) {
        self.stacks.remove(&actor);
    }

    /// Takes in any call that has succeeded.
    pub fn follow(&mut self, process: u32, actor: Actor, call: Call, outputs: &[u64]) {
        let stack = self.stacks.entry(actor).or_default();
        // A call that needs a context, and finds none, binds the primary one.
        if stack.contexts.is_empty() && matches!(call.function.description().needs, Needs::Context) {
            stack.contexts.push((None, stack.device));
        }
        let known =
            |context: Context| self.devices.get(&(process, context.0)).map(|&device| (Some(context), device));
        match effects::effect(call) {
            Effect::SetDevice { device } => {
                stack.contexts.pop();
                stack.contexts.push((None, device as u64));
            }
            Effect::SetContext { context } => {
                stack.contexts.pop();
                stack.contexts.extend(known(context));
            }
            Effect::PushContext { context } => stack.contexts.extend(known(context)),
            Effect::PopContext { .. } => _ = stack.contexts.pop(),
            Effect::Destroy { handle } => {
                _ = stack.contexts.pop_if(|(top, _)| top.is_some_and(|top| handle == top.into()))
            }
            Effect::RetainPrimaryContext { context, device } => {
                _ = self.devices.insert((process, outputs[context.position] as usize), device as u64)
            }
            Effect::CreateContext { context, device, .. } => {
                let context = Context(outputs[context.position] as usize);
                self.devices.insert((process, context.0), device as u64);
                stack.contexts.push((Some(context), device as u64));
            }
            _ => {}
        }
        stack.device = stack.contexts.last().map_or(stack.device, |&(_, device)| device);
    }
}
