//! `spawn`: a routine as the whole life of a fresh process.

use std::mem::{replace, take};

use super::resources::KEYS as RESOURCES;
use super::{Field, Fields, Kind, Lowering, Op};
use crate::expr::{Expr, Slot, Template, Typed};
use crate::limits;
use crate::program::{Action, Barrier, Body, Holds, ProcessAction, Steps};
use crate::scope::{Binding, Shared};
use crate::span::Checked;
use crate::spec::Node;

pub const OP: Op = Op {
    name: "spawn",
    doc: "Starts a fresh process that runs a routine, and waits until it has begun. It has none of this one's handles.",
    example: "spawn: {name: fresh, routine: idle, env: {AMD_LOG_LEVEL: 1}}",
    fields: &[
        Field::required("name", Kind::Name, "The child's name, which is its `process`."),
        Field::required("routine", Kind::Handle("routine"), "What it runs."),
        Field::optional("with", Kind::Map(&Kind::Value), "The routine's params, which are passed by value."),
        Field::optional(
            "env",
            Kind::Map(&Kind::Text),
            "Variables to add to the environment that it inherits.",
        ),
        Field::optional(
            "count",
            Kind::Integer,
            "How many, each with its index as `thread`. The default is 1.",
        ),
        RESOURCES[0],
        RESOURCES[1],
        RESOURCES[2],
        RESOURCES[3],
        RESOURCES[4],
        RESOURCES[5],
    ],
    lower: spawn,
    ..Op::PLAIN
};

fn spawn(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let count = fields.map("count", |node| lowering.count(node, limits::PROCESSES, "processes in a case"))?;
    if count == Some(0) {
        // As for a thread group, the count may come from the machine.
        lowering.emit(Action::Fail(Template::literal("this spawns no process, so it tests nothing")));
    }
    let env = fields.map("env", |node| environment(lowering, node))?.unwrap_or_default();
    let (name, routine) = lowering.routine(&fields["routine"])?;
    let mut bindings = lowering.routine_arguments(name, routine, fields)?;

    let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
    let runs_once =
        lowering.scope.block == 0 && lowering.scope.group_frame.is_none() && !lowering.thread.is_spawned;
    let processes = if runs_once { count.unwrap_or(1) } else { Barrier::UNCOUNTED };
    let body = lowering.in_fresh_process(processes, |lowering| {
        for (binding, (param, _)) in bindings.iter_mut().zip(&routine.params) {
            if let Some((argument, slot)) = pass_by_value(lowering, binding, param, fields)? {
                arguments.push(argument);
                parameters.push(slot);
            }
        }
        let resources = lowering.collect(|lowering| {
            lowering.create_declared(fields);
            Ok(())
        });
        Ok((resources, lowering.collect(|lowering| lowering.expand(name, routine, bindings, fields))))
    })?;

    let child = lowering.define_child(&fields["name"], count.unwrap_or(1))?;
    let defined = &mut lowering.children[child as usize];
    (defined.body, defined.parameters) = (Some(body), parameters);
    lowering.emit_for_process(ProcessAction::Spawn { child, arguments, env });
    Ok(())
}

fn environment(lowering: &mut Lowering, node: &Node) -> Checked<Vec<(String, Template)>> {
    let variables = node.map("a map of variables")?.iter().map(|entry| {
        let value = lowering.template(&entry.value)?;
        lowering.scope.sees_every_device |= entry.name().text.ends_with("_VISIBLE_DEVICES");
        Lowering::check_variable(entry.name(), value.as_literal().unwrap_or_default())?;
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

impl Lowering<'_> {
    /// Sets aside all that belongs to this process while `parts` lowers another's resources and steps.
    /// `processes` is how many will run them.
    fn in_fresh_process(
        &mut self,
        processes: u32,
        parts: impl FnOnce(&mut Self) -> Checked<(Steps, Steps)>,
    ) -> Checked<Body> {
        let fresh_gates = self.gates.iter().map(|state| state.without_memory()).collect();
        let gate_slots = self.gates.last().map_or(0, |state| state.gate.mapped_releases.index + 1);
        let parents_names = self.scope.enter_process(gate_slots);
        let parents = (
            replace(&mut self.gates, fresh_gates),
            self.gate_kernel.take(),
            take(&mut self.registrations),
            take(&mut self.thread),
        );
        self.thread.is_spawned = true;
        let steps = parts(self).map(|(resources, steps)| {
            self.collect(|lowering| {
                let registrations = take(&mut lowering.registrations);
                lowering.emit_all(registrations);
                lowering.emit_all(resources);
                lowering.create_gates();
                lowering.emit_all(steps);
                lowering.emit(Action::EndMetrics);
                for barrier in take(&mut lowering.thread.barriers) {
                    lowering
                        .children_at_barriers
                        .entry(barrier)
                        .and_modify(|(_, children)| *children = children.saturating_add(processes));
                    lowering.emit(Action::Leave(barrier));
                }
                lowering.destroy_gates();
                lowering.destroy_declared();
                Ok(())
            })
        });
        (self.gates, self.gate_kernel, self.registrations, self.thread) = parents;
        let frame = self.scope.leave_process(parents_names);
        Ok(Body { steps: steps?, frame_size: frame.size, variables: frame.variables, stall: None })
    }
}
