//! Steps on processes, and signal handlers, written out with their names.

use super::notation::Notation;
use crate::expr::{Expr, Type};
use crate::program::{IpcPlace, ProcessAction, Program, Recipient, SignalHandler, Threads};

pub fn handler(program: &Program, handler: &SignalHandler) -> String {
    let counter = handler.counter.map(|counter| format!("{} += 1", program.counters[counter as usize].name));
    let latch = handler.latch.map(|latch| format!("raise {}", program.latches[latch as usize]));
    let restart = (!handler.restart).then(|| "without SA_RESTART".to_owned());
    let effects: Vec<_> = [counter, latch, restart].into_iter().flatten().collect();
    format!("on {}: {}", handler.signal, effects.join(", "))
}

impl<'a> Notation<'a> {
    pub fn process_action(self, action: &ProcessAction) -> String {
        match action {
            ProcessAction::Fork(child) => format!("fork {}", self.child(*child)),
            ProcessAction::Spawn { child, arguments, env } => {
                let passed = arguments.iter().map(|value| format!(", passing {}", self.integer(value)));
                let env = env.iter().map(|(name, value)| format!(", with {name}={}", self.template(value)));
                format!("spawn {}{}", self.child(*child), passed.chain(env).collect::<String>())
            }
            ProcessAction::Join(child) => {
                let expected = self.program.children[*child as usize].expected_exit();
                format!("join {}, expecting {expected}", self.child(*child))
            }
            ProcessAction::Signal { signal, process, threads } => {
                format!("send {signal} to {}", self.recipient(*process, threads.as_ref()))
            }
            ProcessAction::Timer { signal, period, threads } => {
                let recipient = self.recipient(Recipient::Itself, threads.as_ref());
                match period {
                    Expr::Constant(0) => format!("stop sending {signal} to {recipient}"),
                    _ => format!("send {signal} to {recipient} every {}", self.value(period, Type::Duration)),
                }
            }
            ProcessAction::Publish { from, to } => {
                format!("publish {} as {}", self.variable(*from).name, self.ipc_place(to))
            }
            ProcessAction::Receive { from, to } => {
                format!("{} = wait for {}", self.variable(*to).name, self.ipc_place(from))
            }
            ProcessAction::Exit { code, runs_handlers } => {
                format!("{}({})", if *runs_handlers { "exit" } else { "_exit" }, self.integer(code))
            }
        }
    }

    fn ipc_place(self, place: &IpcPlace) -> String {
        let index = place.index.as_ref().map(|index| format!("({})", self.integer(index)));
        format!("{}{}", self.program.ipc_handles[place.name as usize].name, index.unwrap_or_default())
    }

    fn child(self, child: u32) -> &'a str {
        &self.program.texts[self.program.children[child as usize].name as usize]
    }

    fn recipient(self, process: Recipient, threads: Option<&Threads>) -> String {
        let process = match process {
            Recipient::Itself => "this process",
            Recipient::Parent => "the parent",
            Recipient::Child(child) => self.child(child),
        };
        let group = |group: &u32| &self.program.groups[*group as usize].name;
        match threads {
            None => process.to_owned(),
            Some(Threads::Main) => format!("thread main of {process}"),
            Some(Threads::Group(all)) => format!("each thread of {} in {process}", group(all)),
            Some(Threads::Member { group: its, index }) => {
                format!("thread {}[{}] of {process}", group(its), self.integer(index))
            }
        }
    }
}
