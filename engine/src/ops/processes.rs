//! Ops on processes.

use super::{Family, Field, Fields, Kind, Lowering, Op, data, signals, spawn};
use crate::expr::{Expr, Type};
use crate::os::{Signal, Termination};
use crate::program::{Action, Barrier, Child, ProcessAction, ProcessFact};
use crate::scope::{Binding, Shared};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

const FACTS: [ProcessFact; 3] = [ProcessFact::ResidentMemory, ProcessFact::Descriptors, ProcessFact::Threads];
const FACT_NAMES: [&str; 3] = ["rss", "fds", "threads"];
const WAYS_TO_EXIT: [&str; 2] = ["handlers", "immediate"];

pub const EXIT: &[Field] = &[
    Field::optional("code", Kind::Integer, "The exit code."),
    Field::optional("signal", Kind::Choice(Signal::NAMES), "The signal that ends it."),
];

pub static FAMILY: Family = Family {
    title: "Processes",
    ops: &[
        Op {
            name: "fork",
            doc: "Forks the main thread, before any group starts. Both processes go on from here.",
            example: "fork: twin",
            fields: &[Field::required("name", Kind::Name, "The child's name, which is its `process`.")],
            lower: fork,
            ..Op::PLAIN
        },
        spawn::OP,
        signals::OP,
        Op {
            name: "exit",
            doc: "Ends this process, from any thread. It counts as having reached its end.",
            example: "exit: 0",
            fields: &[
                Field::optional("code", Kind::Integer, "From 0, which is the default, to 255."),
                Field::optional(
                    "via",
                    Kind::Choice(&WAYS_TO_EXIT),
                    "C's `exit`, which is the default, or `_exit`, which runs no exit handler.",
                ),
            ],
            lower: exit,
            ..Op::PLAIN
        },
        Op {
            name: "at_exit",
            doc: "Registers steps as a C exit handler. They see names as they are now.",
            example: "{at_exit: , steps: [sync_device]}",
            beside: &[Field::required("steps", Kind::Steps, "What the handler does.")],
            lower: |lowering, fields| {
                let steps = lowering.elsewhere(|lowering| lowering.steps(&fields["steps"]));
                lowering.emit(Action::AtExit(steps));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "process_info",
            doc: "Asks the operating system about this process.",
            example: "{process_info: rss, save: before}",
            fields: &[Field::required(
                "of",
                Kind::Choice(&FACT_NAMES),
                "Resident bytes, open descriptors, or OS threads.",
            )],
            beside: &[Field::required("save", Kind::Name, "The figure.")],
            lower: |lowering, fields| {
                let fact = FACTS[lowering.choice(&fields["of"], "figure", &FACT_NAMES)?];
                let into = data::result(lowering, fields, Type::Integer)?;
                lowering.emit(Action::ProcessInfo { fact, into });
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn fork(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    if lowering.scope.group_frame.is_some() || lowering.thread.in_callback {
        return fields.fault("only the main thread can fork").help("`spawn` works on any thread").into();
    }
    if lowering.thread.has_started_groups && !lowering.scope.is_dead {
        let fault = fields.fault("a thread group has started by now, and a fork would not copy its threads");
        return fault.help("move this to `setup`, before any `start`; or use `spawn`").into();
    }
    let child = lowering.define_child(&fields["name"], 1)?;
    if !lowering.scope.is_dead {
        // Which of the two processes reaches a barrier is for the run to say.
        lowering.children_at_barriers.values_mut().for_each(|(_, children)| *children = Barrier::UNCOUNTED);
    }
    lowering.emit_for_process(ProcessAction::Fork(child));
    Ok(())
}

fn exit(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let code = fields.map("code", |node| match lowering.value(node, Type::Integer)? {
        Expr::Constant(_) => Ok(Expr::Constant(lowering.exit_code(node)?.into())),
        code => Ok(code),
    })?;
    let way = fields.map("via", |node| lowering.choice(node, "way to exit", &WAYS_TO_EXIT))?;
    let (code, runs_handlers) = (code.unwrap_or(Expr::Constant(0)), way != Some(1));
    lowering.emit_for_process(ProcessAction::Exit { code, runs_handlers });
    Ok(())
}

impl Lowering<'_> {
    pub(super) fn emit_for_process(&mut self, action: ProcessAction) {
        self.emit(Action::Process(Box::new(action)));
    }

    pub(super) fn define_child(&mut self, node: &Node, count: u32) -> Checked<u32> {
        let word = self.word(node, "a name")?;
        let name = word.excerpt();
        if ["main", "self", "parent"].contains(&name.text) {
            return name.fault(format!("`{}` already means a process", name.text)).into();
        }
        let child = self.children.len() as u32;
        self.scope.define(name, |_| false, |_| Ok(Binding::Shared(Shared::Process, child)))?;
        self.scope.doubts.note_process(name.text);
        self.children.push(Child {
            name: self.scope.text(name.text),
            count: if self.scope.is_dead { 0 } else { count },
            body: None,
            parameters: Vec::new(),
            exit: None,
        });
        Ok(child)
    }

    /// A child has one expected end, since it is judged as soon as it ends, whether or not a `join` has been reached.
    pub(super) fn join_child(&mut self, child: u32, fields: &Fields) -> Checked<()> {
        let exit = fields.map("exit", |node| self.expected_exit("exit", node))?;
        let exit = exit.unwrap_or(Termination::Code(0));
        if !self.scope.is_dead {
            let (first, span) = *self.children[child as usize].exit.get_or_insert((exit, fields.span));
            if first != exit {
                let other = self.sources.location(span);
                return fields
                    .fault(format!("this expects {exit}, but the `join` at {other} expects {first}"))
                    .into();
            }
        }
        self.emit_for_process(ProcessAction::Join(child));
        Ok(())
    }

    pub fn expected_exit(&mut self, key: &str, node: &Node) -> Checked<Termination> {
        match Fields::read(key, node.span, node, EXIT).verify()?.one_of(&["code", "signal"])? {
            ("code", code) => Ok(Termination::Code(self.exit_code(code)? as i32)),
            (_, signal) => self.signal(signal).map(Termination::Signal),
        }
    }

    fn exit_code(&mut self, node: &Node) -> Checked<u32> {
        self.count(node, u8::MAX.into(), "for an exit code")
    }

    /// Refuses a variable that no environment can hold.
    pub fn check_variable(name: Excerpt, value: &str) -> Checked<()> {
        if name.text.is_empty() || name.text.contains(['=', '\0']) || value.contains('\0') {
            return name.fault("an environment cannot hold this variable").help("write `NAME: value`").into();
        }
        Ok(())
    }
}
