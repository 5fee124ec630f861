//! `spawn`: a routine as the whole life of a fresh process.

use std::mem::replace;

use crate::expr::{Expr, Slot, Template, Type, Typed};
use crate::limits;
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op, Thread};
use crate::ops::control::routines;
use crate::ops::declarations::{KEYS as RESOURCES, create_declared};
use crate::program::{Action, Barrier, Body, Holds, ProcessAction, Steps};
use crate::scope::{Binding, Shared};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

pub const OP: Op = Op {
    name: "spawn",
    doc: "Starts a fresh process that runs a routine, and waits until it has started. The new process \
          inherits no handles.",
    example: "spawn: {name: fresh, routine: idle, env: {AMD_LOG_LEVEL: 1}}",
    fields: &[
        Field::required(
            "name",
            Kind::Name,
            "A name for the child process. In the child, `process` has this value.",
        ),
        Field::required("routine", Kind::Handle("routine"), "The routine that the new process runs."),
        Field::optional(
            "with",
            Kind::Map(&Kind::Value),
            "Values for the routine's params. Handles cannot be passed.",
        ),
        Field::optional(
            "env",
            Kind::Map(&Kind::Text),
            "Variables to add to the environment that the new process inherits.",
        ),
        Field::optional(
            "count",
            Kind::Integer,
            "How many processes to start. In each of them, `thread` is its index. The default is 1.",
        ),
        RESOURCES[0],
        RESOURCES[1],
        RESOURCES[2],
        RESOURCES[3],
        RESOURCES[4],
        RESOURCES[5],
        RESOURCES[6],
    ],
    lower: spawn,
    ..Op::PLAIN
};

fn spawn(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let count =
        fields.map("count", |node| lowering.read().count(node, limits::PROCESSES, "processes in a case"))?;
    if count == Some(0) {
        // As for a thread group, the count may come from the machine.
        lowering.emit(Action::Fail(Template::literal("this spawns no process, so it tests nothing")));
    }
    let env = fields.map("env", |node| environment(lowering, node))?.unwrap_or_default();
    let (name, routine) = lowering.routines.find(lowering.emitter.read(), &fields["routine"])?;
    let mut bindings = routines::arguments(&mut lowering.emitter, name, routine, fields)?;

    let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
    let runs_once = lowering.scope().block == 0 && lowering.thread() == Thread::Main;
    let processes = if runs_once { count.unwrap_or(1) } else { Barrier::UNCOUNTED };
    let (steps, frame) = lowering.in_fresh_process(|lowering| -> Checked<Steps> {
        for (binding, (param, _)) in bindings.iter_mut().zip(&routine.params) {
            if let Some((argument, slot)) = pass_by_value(lowering, binding, param, fields)? {
                arguments.push(argument);
                parameters.push(slot);
            }
        }
        let resources = lowering.collect(|lowering| {
            create_declared(lowering, fields);
            Ok(())
        });
        let steps = lowering
            .collect(|lowering| routines::expand(lowering, name, routine, bindings, fields).map(drop));
        Ok(lowering.collect(|lowering| {
            emit_life(lowering, resources, steps, processes);
            Ok(())
        }))
    });
    let body = Body { steps: steps?, frame_size: frame.size, variables: frame.variables, stall: None };

    let child = lowering.children.define(lowering.emitter.read(), &fields["name"], count.unwrap_or(1))?;
    lowering.children.set_body(child, body, parameters);
    lowering.emit_for_process(ProcessAction::Spawn { child, arguments, env });
    Ok(())
}

fn environment(lowering: &mut Lowering, node: &Node) -> Checked<Vec<(String, Template)>> {
    let variables = node.map("a map of variables")?.iter().map(|entry| {
        let value = lowering.read().template(&entry.value)?;
        lowering.scope().sees_every_device |= entry.name().text.ends_with("_VISIBLE_DEVICES");
        check_variable(entry.name(), value.as_literal().unwrap_or_default())?;
        Ok((entry.name().text.to_owned(), value))
    });
    variables.collect()
}

/// Rebinds a value that only the run knows to a slot of the child's. Gives the parent's expression, and that slot.
fn pass_by_value(
    lowering: &mut Lowering,
    binding: &mut Binding,
    param: &Node,
    fields: &Fields,
) -> Checked<Option<(Expr, Slot)>> {
    let param = param.scalar("a name")?.text;
    match binding {
        _ if means_the_same_everywhere(binding) => Ok(None),
        Binding::Value(Typed { value_type: Type::Text, .. }) if lowering.scope().has_found_texts => {
            let fault = fields.fault(format!(
                "`{param}` may be text that the runtime gave, which another process cannot use"
            ));
            fault.help("ask for it in the child").into()
        }
        Binding::Value(Typed { value_type, expr }) => {
            let slot = lowering.temporary(param, Holds::Value(*value_type))?;
            Ok(Some((replace(expr, Expr::Slot(slot)), slot)))
        }
        other => {
            let message = format!("`{param}` is {}, which another process cannot use", other.described());
            let fault =
                fields.get("with").map_or_else(|| fields.fault(&message), |with| with.fault(&message));
            fault.help("pass values, and declare the child's own resources in the `spawn`").into()
        }
    }
}

fn means_the_same_everywhere(binding: &Binding) -> bool {
    match binding {
        Binding::Value(value) => value.expr.as_constant().is_some(),
        Binding::List(items) => items.iter().all(means_the_same_everywhere),
        Binding::Shared(kind, _) => *kind != Shared::Process,
        Binding::Row(_) | Binding::Null | Binding::StandardStream(_) | Binding::Refused => true,
        _ => false,
    }
}

/// Emits the whole life of a process around its `resources` and `steps`. `processes` is how many will live it.
fn emit_life(lowering: &mut Lowering, resources: Steps, steps: Steps, processes: u32) {
    lowering.registrations.emit(&mut lowering.emitter);
    lowering.emit_all(resources);
    lowering.gates.create(&mut lowering.emitter, &lowering.context);
    lowering.emit_all(steps);
    lowering.emit(Action::EndMetrics);
    for barrier in lowering.barriers.take() {
        lowering.spanning_barriers.add_children(barrier, processes);
        lowering.emit(Action::Leave(barrier));
    }
    lowering.gates.destroy(&mut lowering.emitter);
    lowering.resources().destroy_declared();
}

/// Refuses a variable that no environment can hold.
pub fn check_variable(name: Excerpt, value: &str) -> Checked<()> {
    if name.text.is_empty() || name.text.contains(['=', '\0']) || value.contains('\0') {
        return name.fault("an environment cannot hold this variable").help("write `NAME: value`").into();
    }
    Ok(())
}
