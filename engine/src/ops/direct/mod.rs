//! Direct calls: a step whose key is a function's own name, and whose value is its arguments in C's order.

mod inputs;
mod outputs;
mod structs;
mod words;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use self::inputs::Inputs;
use self::outputs::Outputs;
use crate::api::types::HandleKind;
use crate::api::{Backend, Function, Library, Returns, Type};
use crate::effects::{self, Effect};
use crate::expr::{self, Expr, Place, Unary};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::program::{Action, Argument};
use crate::scope::{Binding, ResourceKind};
use crate::span::{Checked, Diagnostic, Refusal};
use crate::spec::Node;

const ARGUMENTS: Field = Field::optional("arguments", Kind::Arguments, "Its arguments, in C's order.");

const COUNT: Field = Field::save("The number of bytes that it moved.");

pub static OPS: LazyLock<BTreeMap<&'static str, Op>> = LazyLock::new(|| {
    let mut ops = BTreeMap::new();
    for function in Function::ALL.iter().filter(|function| function.description().is_direct()) {
        for name in function.description().spellings() {
            let calls = std::slice::from_ref(function);
            let beside: &[_] = if function.description().returns == Returns::Count { &[COUNT] } else { &[] };
            ops.entry(name).or_insert(Op { name, fields: &[ARGUMENTS], calls, beside, lower, ..Op::PLAIN });
        }
    }
    ops
});

fn lower(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let name = fields.op.expect("they are an op's");
    let written = fields.get("arguments");
    if let Some(map) = written.filter(|node| node.as_map().is_some()) {
        let fault = map.fault(format!("`{name}` takes a list of its arguments, in C's order"));
        return with_signatures_and_op(lowering, fault, name).into();
    }
    let given = written.map_or(&[][..], Node::one_or_many);
    let Some(function) = form(lowering, name, given) else {
        let counts =
            Function::called(name).map(|function| function.description().parameters.len().to_string());
        let mut counts = Vec::from_iter(counts);
        counts.dedup();
        let plural = if counts == ["1"] { "" } else { "s" };
        let message = format!("`{name}` takes {} argument{plural}, not {}", counts.join(" or "), given.len());
        let fault = written.map_or_else(|| fields.fault(&message), |node| node.fault(&message));
        return with_signatures_and_op(lowering, fault, name).into();
    };
    let description = function.description();
    if let Some(expect) = fields.get("expect").filter(|_| !description.returns.has_status()) {
        return expect.fault(format!("`{name}` returns no status to expect")).into();
    }

    call(lowering, fields, function, given).map_err(|Refusal(faults)| {
        let signature = format!("its signature is {}", description.signature_as(name));
        let add = |fault: Diagnostic| match fault.help.clone() {
            Some(help) if help.starts_with("its signature") => fault,
            Some(help) => fault.help(format!("{help}\n{signature}")),
            None => fault.help(&signature),
        };
        Refusal(faults.into_iter().map(add).collect())
    })
}

/// Of the functions with this name, the one that takes so many arguments, and structs where those are.
fn form(lowering: &mut Lowering, name: &str, given: &[Node]) -> Option<Function> {
    let scope = lowering.scope();
    let is_struct = |node: &Node| match node.as_scalar() {
        Some(word) => matches!(scope.find(word.text), Some(Binding::Struct(..))),
        None => true,
    };
    let misplaced = |function: &Function| {
        let parameters = function.description().parameters.iter().zip(given);
        parameters
            .filter(|(parameter, node)| matches!(parameter.kind, Type::Struct(_)) != is_struct(node))
            .count()
    };
    let fitting =
        Function::called(name).filter(|function| function.description().parameters.len() == given.len());
    fitting.min_by_key(misplaced)
}

fn with_signatures_and_op(lowering: &Lowering, fault: Diagnostic, name: &str) -> Diagnostic {
    let mut lines = Vec::new();
    for description in Function::called(name).map(Function::description) {
        let start = if lines.is_empty() { "its signature is" } else { "or, in other versions," };
        lines.push(format!("{start} {}", description.signature_as(name)));
    }
    let calls_it = |op: &&Op| Function::called(name).any(|function| op.calls.contains(&function));
    if let Some(op) = lowering.ops.short().find(calls_it) {
        lines.push(format!("the `{}` op calls it too: `{}`", op.name, op.example));
    }
    fault.help(lines.join("\n"))
}

fn call(lowering: &mut Lowering, fields: &Fields, function: Function, given: &[Node]) -> Checked<()> {
    // An output's name may be an input too, and what it becomes may depend on the inputs. So those come first.
    let mut inputs = Inputs::read(lowering, function, given)?;
    let outputs = Outputs::read(lowering, function, given, &mut inputs)?;
    let returned = lowering.names().saved(fields, expr::Type::Integer)?;
    if needs_context(lowering, function, &inputs) {
        lowering.bind_context()?;
    }
    let ended = effects::ended_argument(function).and_then(|position| inputs.resource(position).cloned());
    let failure = outputs.after_failure(lowering)?;
    let mut then = lowering.collect(|lowering| {
        // A file keeps its descriptor when its handle goes.
        if let Some(resource) = ended.filter(|resource| resource.kind != ResourceKind::File) {
            lowering.resources().note_destroyed(&resource);
        }
        outputs.note_made(lowering, &inputs);
        Ok(())
    });
    match effects::kind_of(function) {
        Effect::SetDevice { .. } => lowering.context.note_binding_call(&lowering.emitter),
        Effect::Reset => then.extend(lowering.context.note_reset(&mut lowering.emitter)?),
        _ => {}
    }
    let call = lowering.call(function, inputs.into_arguments());
    (call.saves_after_failure, call.returned, call.then) = (true, returned, then);
    if let Some((succeeded, steps)) = failure {
        call.succeeded = Some(Place::Slot(succeeded));
        lowering.emit(Action::If { condition: Expr::Slot(succeeded).unary(Unary::Not), steps });
    }
    Ok(())
}

/// A function of CUDA's driver, or of cuFile, finds its context in a stream that was created, and else in the thread.
fn needs_context(lowering: &Lowering, function: Function, inputs: &Inputs) -> bool {
    let description = function.description();
    let has_own_stream = description.parameters.iter().enumerate().any(|(position, parameter)| {
        matches!(parameter.kind, Type::Handle(HandleKind::Stream))
            && !matches!(inputs.argument(position), Argument::Constant(_) | Argument::Named(..))
    });
    let is_drivers =
        matches!(description.library, Library::Driver | Library::File) && function != Function::Init;
    lowering.backend() == Backend::Cuda && is_drivers && !has_own_stream
}
