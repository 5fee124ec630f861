//! Ops that occupy a stream from the host: gates and callbacks.

use super::common::STREAM;
use super::kernels::launch;
use crate::api::Function;
use crate::expr::{Expr, Input, Place, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, lower_steps};
use crate::program::{Action, Argument, Code, Holds, KernelArgument, builtin};
use crate::scope::Shared;
use crate::span::Checked;

const WAYS: [&str; 2] = ["kernel", "callback"];
const CALLBACK_APIS: [&str; 2] = ["host_function", "stream_callback"];

pub static FAMILY: Family = Family {
    title: "Holding a stream",
    ops: &[
        Op {
            name: "hold",
            doc: "Keeps a stream busy, by queuing work that runs until the next `release` of the gate. You \
                  can use the gate again after a release.",
            example: "hold: {gate: g, stream: s}",
            fields: &[
                Field::required("gate", Kind::Handle("gate"), "The gate."),
                STREAM,
                Field::optional(
                    "via",
                    Kind::Choice(&WAYS),
                    "The work to queue. `kernel`, the default, is a kernel that spins. `callback` is a host \
                     function that blocks.",
                ),
            ],
            calls: &[Function::LaunchKernel, Function::LaunchHostFunc],
            means: &[Function::LaunchKernel, Function::LaunchHostFunc],
            lower: hold,
            ..Op::PLAIN
        },
        Op {
            name: "release",
            doc: "Opens a gate, which ends the work of every `hold` that has been queued on that gate so \
                  far.",
            example: "release: g",
            fields: &[Field::required("gate", Kind::Handle("gate"), "The gate.")],
            lower: |lowering, fields| {
                let gate = lowering.names().shared(&fields["gate"], Shared::Gate)?;
                lowering.emit(Action::Release(gate));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "callback",
            doc: "Queues a host function that runs `steps` on a thread of the runtime. Those steps see each \
                  name with the value that it had when the callback was queued.",
            example: "{callback: {stream: s}, steps: [{increment: jobs}]}",
            fields: &[
                STREAM,
                Field::optional(
                    "via",
                    Kind::Choice(&CALLBACK_APIS),
                    "`host_function`, the default, calls `hipLaunchHostFunc`. `stream_callback` calls \
                     `hipStreamAddCallback`, and the steps run even if the runtime passes the callback an \
                     error status.",
                ),
            ],
            calls: &[Function::LaunchHostFunc, Function::StreamAddCallback],
            beside: &[Field::required("steps", Kind::Steps, "What the callback does.")],
            lower: |lowering, fields| {
                let stream = lowering.names().stream(fields)?;
                let steps = lowering.collect_callback(|lowering| lower_steps(lowering, &fields["steps"]));
                let mut arguments = vec![stream, Argument::HostFunction, Argument::Callback(steps)];
                if fields
                    .map("via", |node| lowering.read().choice(node, "kind of callback", &CALLBACK_APIS))?
                    == Some(1)
                {
                    arguments.push(Argument::Constant(0));
                    lowering.call(Function::StreamAddCallback, arguments);
                } else {
                    lowering.call(Function::LaunchHostFunc, arguments);
                }
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn hold(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let gate = lowering.names().shared(&fields["gate"], Shared::Gate)?;
    let stream = lowering.names().stream(fields)?;
    let ticket = Expr::Input(Input::GateTicket(gate));
    if fields.map("via", |node| lowering.read().choice(node, "way to hold", &WAYS))? == Some(1) {
        let queued = lowering.temporary("ticket", Holds::Value(Type::Integer))?;
        lowering.set(Place::Slot(queued), ticket);
        let wait = lowering.collect(|lowering| {
            lowering.emit(Action::WaitAtGate { gate, ticket: Expr::Slot(queued) });
            Ok(())
        });
        lowering.call(Function::LaunchHostFunc, [stream, Argument::HostFunction, Argument::Callback(wait)]);
    } else if !lowering.is_dead() {
        // Registered, so that one kernel serves every thread and device.
        let kernel = lowering.gates.kernel(|| {
            let kernel = lowering.images.add_kernel(Code::Builtin("gate".to_owned()), "gate");
            lowering.registrations.add(&mut lowering.emitter, kernel, "gate")?;
            Ok(kernel)
        })?;
        let word = lowering.gates.watched_word(lowering.emitter.scope(), gate)?;
        let values = [Expr::Slot(word), ticket, Expr::Constant(lowering.gates.spin_cap())];
        let types = builtin::find("gate").expect("it is built in").parameters.iter().copied();
        let arguments = types.zip(values).map(|(word, value)| KernelArgument::Word(word, value)).collect();
        launch::registered(lowering, kernel, launch::Shape::default(), stream, arguments);
    }
    Ok(())
}
