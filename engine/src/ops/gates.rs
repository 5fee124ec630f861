//! Ops that occupy a stream from the host: gates and callbacks.

use std::time::Duration;

use super::streams::STREAM;
use super::{Family, Field, Fields, Kind, Lowering, Op, launch};
use crate::api::Function;
use crate::api::constants::host_flag;
use crate::expr::{Expr, Input, Place, Scalar, Slot, Type};
use crate::program::{Action, Argument, Code, Gate, Holds, Region, Steps, builtin};
use crate::scope::{Binding, Owner, Shared};
use crate::span::{Checked, Diagnostic, Excerpt, Span};

const WAYS: [&str; 2] = ["kernel", "callback"];
const CALLBACK_APIS: [&str; 2] = ["host_function", "stream_callback"];

pub static FAMILY: Family = Family {
    title: "Holding a stream",
    ops: &[
        Op {
            name: "hold",
            doc: "Queues work that lasts until the gate's next `release`. A gate can be held again.",
            example: "hold: {gate: g, stream: s}",
            fields: &[
                Field::required("gate", Kind::Handle("gate"), "The gate."),
                STREAM,
                Field::optional(
                    "via",
                    Kind::Choice(&WAYS),
                    "A kernel that spins, which is the default, or a host function that blocks.",
                ),
            ],
            calls: &[Function::LaunchKernel, Function::LaunchHostFunc],
            lower: hold,
            ..Op::PLAIN
        },
        Op {
            name: "release",
            doc: "Ends every hold that has been queued on a gate so far.",
            example: "release: g",
            fields: &[Field::required("gate", Kind::Handle("gate"), "The gate.")],
            lower: |lowering, fields| {
                let gate = lowering.shared(&fields["gate"], Shared::Gate)?;
                lowering.emit(Action::Release(gate));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "callback",
            doc: "Queues steps to run on the runtime's own thread. They see names as they were when queued.",
            example: "{callback: {stream: s}, steps: [{increment: jobs}]}",
            fields: &[
                STREAM,
                Field::optional(
                    "via",
                    Kind::Choice(&CALLBACK_APIS),
                    "The default is `host_function`. A `stream_callback` runs whatever status it is given.",
                ),
            ],
            calls: &[Function::LaunchHostFunc, Function::StreamAddCallback],
            beside: &[Field::required("steps", Kind::Steps, "What the callback does.")],
            lower: |lowering, fields| {
                let stream = lowering.stream(fields)?;
                let steps = lowering.elsewhere(|lowering| lowering.steps(&fields["steps"]));
                let mut arguments = vec![stream, Argument::HostFunction, Argument::Callback(steps)];
                if fields.map("via", |node| lowering.choice(node, "kind of callback", &CALLBACK_APIS))?
                    == Some(1)
                {
                    arguments.push(Argument::Constant(0));
                    lowering.call(Function::StreamAddCallback, arguments);
                } else {
                    lowering.call(Function::LaunchHostFunc, arguments);
                }
                Ok(())
            },
        },
    ],
};

pub struct GateState {
    pub gate: Gate,
    span: Span,
    /// The host and device addresses of the word that its kernels watch, once one does.
    memory: Option<(Slot, Slot)>,
}

impl GateState {
    /// The same gate, as a fresh process has it.
    pub(super) fn without_memory(&self) -> Self {
        Self { gate: self.gate.clone(), span: self.span, memory: None }
    }
}

fn hold(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let gate = lowering.shared(&fields["gate"], Shared::Gate)?;
    let stream = lowering.stream(fields)?;
    let ticket = Expr::Input(Input::GateTicket(gate));
    if fields.map("via", |node| lowering.choice(node, "way to hold", &WAYS))? == Some(1) {
        let queued = lowering.temporary("ticket", Holds::Value(Type::Integer))?;
        lowering.set(Place::Slot(queued), ticket);
        let wait = lowering.collect(|lowering| {
            lowering.emit(Action::WaitAtGate { gate, ticket: Expr::Slot(queued) });
            Ok(())
        });
        lowering.call(Function::LaunchHostFunc, [stream, Argument::HostFunction, Argument::Callback(wait)]);
    } else if !lowering.scope.is_dead {
        // Registered, so that one kernel serves every thread and device.
        let kernel = match lowering.gate_kernel {
            Some(kernel) => kernel,
            None => lowering.register(Code::Builtin("gate".to_owned()), "gate")?,
        };
        lowering.gate_kernel = Some(kernel);
        let values =
            [Expr::Slot(lowering.gate_memory(gate)?), ticket, Expr::Constant(spin_cap(lowering.timeout))];
        let types = builtin::find("gate").expect("it is built in").parameters.iter().copied();
        launch::registered(lowering, kernel, launch::Shape::default(), stream, types.zip(values).collect());
    }
    Ok(())
}

/// Nanoseconds after which a gate's kernel gives up. The case has been judged a hang by then.
fn spin_cap(timeout: Option<Duration>) -> u64 {
    const GRACE: Duration = Duration::from_secs(30);
    const WITHOUT_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
    (timeout.unwrap_or(WITHOUT_TIMEOUT) + GRACE).as_nanos().min(i64::MAX as u128) as u64
}

impl Lowering<'_> {
    /// Collects steps that another thread runs later, on a copy of this one's frame.
    pub(super) fn elsewhere(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        let was_in_callback = std::mem::replace(&mut self.thread.in_callback, true);
        self.scope.enter(Owner::Inner);
        let steps = self.collect_block(action);
        self.scope.leave();
        self.thread.in_callback = was_in_callback;
        steps
    }

    pub fn declare_gate(&mut self, name: Excerpt) -> Checked<()> {
        self.scope.declare(name, Binding::Shared(Shared::Gate, self.gates.len() as u32))?;
        let mapped_releases = self.scope.main_frame.allocate(name, "_releases", None, Holds::Pointer)?;
        let gate = Gate { name: name.text.to_owned(), mapped_releases };
        self.gates.push(GateState { gate, span: name.span, memory: None });
        Ok(())
    }

    fn gate_memory(&mut self, gate: u32) -> Checked<Slot> {
        let state = &mut self.gates[gate as usize];
        let name = Excerpt::derived(&state.gate.name, state.span);
        let mut allocate = |suffix| self.scope.main_frame.allocate(name, suffix, None, Holds::Pointer);
        let memory = match state.memory {
            Some(memory) => memory,
            None => (allocate("_memory")?, allocate("_on_device")?),
        };
        Ok(state.memory.insert(memory).1)
    }

    /// Each gate that a kernel waits at.
    fn gates_with_memory(&self) -> Vec<(Gate, Span, (Slot, Slot))> {
        self.gates.iter().filter_map(|state| Some((state.gate.clone(), state.span, state.memory?))).collect()
    }

    /// Emits the allocation of the gates' words. It comes once every `hold` has been lowered.
    pub fn create_gates(&mut self) {
        for (gate, span, (host, device)) in self.gates_with_memory() {
            if let Some((_, reset)) = self.thread.reset {
                let fault =
                    Diagnostic::new(reset, format!("this would free the memory of gate `{}`", gate.name));
                self.faults.push(fault.help("hold it `via: callback`"));
            }
            self.at_declaration(span, "gate", |lowering| {
                let backend = lowering.backend();
                let flags = [host_flag::PORTABLE, host_flag::MAPPED];
                let flags = Argument::Named(
                    flags.iter().map(|flag| u64::from(flag.value(backend))).sum(),
                    flags.map(|flag| flag.spelling(backend)).join(" | "),
                );
                let size = Expr::Constant(Scalar::U32.bytes() as u64);
                let output = |slot| Argument::Output(Some(Place::Slot(slot)));
                lowering.call(Function::HostAlloc, [output(host), size.clone().into(), flags]);
                lowering.call(
                    Function::HostGetDevicePointer,
                    [output(device), Argument::Slot(host), Argument::Constant(0)],
                );
                let (live, address, offset) = (Expr::Constant(1), Expr::Slot(host), Expr::Constant(0));
                let region =
                    Region { name: gate.name, live, address, size, offset, scalar: Scalar::U32, count: None };
                lowering.emit(Action::Fill { region: Box::new(region), value: Expr::Constant(0) });
                lowering.set(Place::Slot(gate.mapped_releases), Expr::Slot(host));
            });
        }
    }

    pub fn destroy_gates(&mut self) {
        for (gate, span, (host, _)) in self.gates_with_memory().into_iter().rev() {
            self.at(span, "destroy", |lowering| {
                lowering.set(Place::Slot(gate.mapped_releases), Expr::Constant(0));
                lowering.call(Function::HostFree, [Argument::Slot(host)]);
            });
        }
    }
}
