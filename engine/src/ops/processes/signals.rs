//! Sending signals, and the `signals` that a scenario catches.

use crate::expr::{self, Form, Type};
use crate::lowering::{Emit, Emitter, Field, Fields, Kind, Lowering, Op, Reader};
use crate::os::Signal;
use crate::program::{ProcessAction, Recipient, SignalHandler, Threads};
use crate::scope::{Binding, Shared};
use crate::span::Checked;
use crate::spec::{Entry, Node};

/// The first two cannot be caught. The others are how a crash is seen.
const NEVER_DECLARED: [&str; 7] = ["SIGKILL", "SIGSTOP", "SIGSEGV", "SIGBUS", "SIGILL", "SIGABRT", "SIGFPE"];

pub const HANDLER: &[Field] = &[
    Field::optional("latch", Kind::Handle("latch"), "The latch that the signal's handler raises."),
    Field::optional("counter", Kind::Handle("counter"), "The counter that the signal's handler adds one to."),
    Field::optional(
        "restart",
        Kind::Condition,
        "If true, which is the default, a system call that the signal interrupts is restarted. If false, it \
         fails with EINTR.",
    ),
];

pub const OP: Op = Op {
    name: "signal",
    doc: "Sends a signal to one of the case's processes.",
    example: "signal: {process: self, signal: SIGALRM, every: 1ms}",
    fields: &[
        Field::required("signal", Kind::Choice(Signal::NAMES), "The signal."),
        Field::optional(
            "process",
            Kind::Handle("process"),
            "The process to signal: `self` (the default), `parent`, or the name of a child.",
        ),
        Field::optional(
            "thread",
            Kind::Handle("thread"),
            "The threads to signal: `main`, a thread group, or one thread of a group, such as `lane(2)`. By \
             default, the OS picks a thread.",
        ),
        Field::optional(
            "every",
            Kind::Duration,
            "Starts an OS timer that sends the signal at this interval. `0s` stops the timer.",
        ),
    ],
    lower: send,
    ..Op::PLAIN
};

fn send(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let signal = signal(lowering.read(), &fields["signal"])?;
    let process = fields.map("process", |node| recipient(lowering, node))?.unwrap_or(Recipient::Itself);
    let threads = fields.map("thread", |node| threads(lowering, node))?;
    let action = match fields.get("every") {
        None => ProcessAction::Signal { signal, process, threads },
        Some(every) if process == Recipient::Itself => {
            ProcessAction::Timer { signal, period: lowering.read().value(every, Type::Duration)?, threads }
        }
        Some(every) => {
            let fault = every.fault("a timer can signal only its own process");
            return fault.help("start it in that process, or send from a `repeat`").into();
        }
    };
    lowering.emit_for_process(action);
    Ok(())
}

fn recipient(lowering: &mut Lowering, node: &Node) -> Checked<Recipient> {
    match lowering.read().word(node, "a process")?.excerpt().text {
        "self" => Ok(Recipient::Itself),
        "parent" => Ok(Recipient::Parent),
        _ => lowering.names().shared(node, Shared::Process).map(Recipient::Child),
    }
}

fn threads(lowering: &mut Lowering, node: &Node) -> Checked<Threads> {
    let word = lowering.read().word(node, "a thread")?;
    let syntax = expr::parse(word.excerpt())?;
    let (name, index) = match &syntax.form {
        Form::Name(name) if name.text == "main" => return Ok(Threads::Main),
        Form::Call(name, arguments) if let [index] = &arguments[..] => (*name, index.written),
        _ => return lowering.names().shared(node, Shared::Group).map(Threads::Group),
    };
    let is_group = |known: &Binding| matches!(known, Binding::Shared(Shared::Group, _));
    let Binding::Shared(Shared::Group, group) = lowering.scope().lookup(name, "thread group", is_group)?
    else {
        return name.fault(format!("`{}` is not a thread group", name.text)).into();
    };
    Ok(Threads::Member { group, index: lowering.read().typed(index)?.into_type(Type::Integer, index)? })
}

pub fn signal(read: &mut Reader, node: &Node) -> Checked<Signal> {
    let name = Signal::NAMES[read.choice(node, "signal", Signal::NAMES)?];
    Ok(Signal::from_name(name).expect("it is one of the names"))
}

/// One entry of `signals`.
pub fn handler(emitter: &mut Emitter, entry: &Entry) -> Checked<SignalHandler> {
    let signal = signal(emitter.read(), &entry.key)?;
    if NEVER_DECLARED.contains(&signal.to_string().as_str()) {
        return entry.key.fault(format!("a scenario cannot catch {signal}")).into();
    }
    let fields = Fields::read(entry.name().text, entry.key.span, &entry.value, HANDLER);
    let latch = fields.verify()?.map("latch", |node| emitter.names().shared(node, Shared::Latch))?;
    let counter = fields.map("counter", |node| emitter.names().shared(node, Shared::Counter))?;
    if latch.or(counter).is_none() {
        return fields.fault(format!("{signal} needs a `latch` or a `counter`")).into();
    }
    counter.inspect(|&counter| emitter.scope().doubts.note_incremented(counter));
    let restart = fields.map("restart", |node| emitter.read().constant(node, Type::Boolean))? != Some(0);
    let site = emitter.at_declaration(entry.key.span, "signals", Emitter::new_site);
    Ok(SignalHandler { site, signal, latch, counter, restart })
}
