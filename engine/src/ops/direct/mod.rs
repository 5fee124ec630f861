//! Direct calls: a step whose key is a function's own name, and whose value is its arguments in C's order.

mod arguments;
mod composites;
mod inputs;
mod outputs;
mod siblings;
mod words;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use self::outputs::Outputs;
use self::words::Read;
use crate::api::types::HandleKind;
use crate::api::{Description, Function, Library, Needs, Number, Returns, Scalar, Type};
use crate::effects::{self, Effect};
use crate::expr::{Expr, Place, Unary};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op, counterpart};
use crate::program::Action;
use crate::scope::{Binding, ResourceKind};
use crate::span::{Checked, Diagnostic, Refusal};
use crate::spec::Node;

const ARGUMENTS: Field =
    Field::optional("arguments", Kind::Arguments, "The function's arguments, in C's order.");

const RESULT: Field = Field::save("The value that the function returns.");

pub static OPS: LazyLock<BTreeMap<&'static str, Op>> = LazyLock::new(|| {
    let mut ops = BTreeMap::new();
    for function in Function::ALL.iter().filter(|function| function.description().is_direct()) {
        for name in function.description().spellings() {
            let calls = std::slice::from_ref(function);
            let beside: &[_] = if result_of(function.description()).is_some() { &[RESULT] } else { &[] };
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
    if let Some((key, verb)) = fields.use_of_status().filter(|_| !description.returns.has_status()) {
        return key.fault(format!("`{name}` returns no status to {verb}")).into();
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

/// Of the functions with this name, the one that takes so many arguments, and structs where those are. If several do,
/// the one that this runtime has.
fn form(lowering: &mut Lowering, name: &str, given: &[Node]) -> Option<Function> {
    let release = lowering.release();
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
    fitting.min_by_key(|function| (misplaced(function), !function.description().exists_on(release)))
}

fn with_signatures_and_op(lowering: &Lowering, fault: Diagnostic, name: &str) -> Diagnostic {
    let mut lines = Vec::new();
    for description in Function::called(name).map(Function::description) {
        let start = if lines.is_empty() { "its signature is" } else { "or, in other versions," };
        lines.push(format!("{start} {}", description.signature_as(name)));
    }
    if let Some(op) = Function::called(name).find_map(|function| lowering.ops.short_form_of(function)) {
        lines.push(format!("the `{}` op calls it too: `{}`", op.name, op.example));
    }
    fault.help(lines.join("\n"))
}

/// What it returns, if `save` takes that.
fn result_of(description: &Description) -> Option<Type> {
    match description.returns {
        Returns::Count | Returns::Number => {
            Some(Type::Number(Number { c_name: "long", scalar: Scalar::I64 }))
        }
        Returns::Text => Some(Type::Text),
        Returns::Struct(kind) => Some(Type::Struct(kind)),
        _ => None,
    }
}

fn call(lowering: &mut Lowering, fields: &Fields, function: Function, given: &[Node]) -> Checked<()> {
    let (arguments, mut outputs) = arguments::read(lowering, function.description(), given)?;
    let returned = fields.map("save", |node| name_result(lowering, &mut outputs, node, function))?;
    prepare_driver(lowering, function, &arguments)?;
    let ended = effects::ended_argument(function).and_then(|position| arguments[position].resource.clone());
    let failure = outputs.after_failure(lowering)?;
    let mut then = lowering.collect(|lowering| {
        // A file keeps its descriptor when its handle goes.
        if let Some(resource) = ended.filter(|resource| resource.kind != ResourceKind::File) {
            lowering.resources().note_destroyed(&resource);
        }
        outputs.note_made(lowering, &arguments);
        Ok(())
    });
    match effects::kind_of(function) {
        Effect::SetDevice { .. } => lowering.context.note_binding_call(&lowering.emitter),
        Effect::Reset => then.extend(lowering.context.note_reset(&mut lowering.emitter)?),
        _ => {}
    }
    let call = lowering.call(function, Vec::from_iter(arguments.into_iter().map(|read| read.argument)));
    (call.saves_after_failure, call.returned, call.then) = (true, returned, then);
    if let Some((succeeded, steps)) = failure {
        call.succeeded = Some(Place::Slot(succeeded));
        lowering.emit(Action::If { condition: Expr::Slot(succeeded).unary(Unary::Not), steps });
    }
    outputs.read_texts(lowering);
    Ok(())
}

fn name_result(
    lowering: &mut Lowering,
    outputs: &mut Outputs,
    node: &Node,
    function: Function,
) -> Checked<Place> {
    match result_of(function.description()).expect("only then does the step take `save`") {
        kind @ Type::Struct(_) => outputs.name_struct(lowering, node, kind).map(Place::Slot),
        kind => outputs.name(lowering, node, kind),
    }
}

/// Gives a function of CUDA's driver, or of cuFile, what it needs. It finds its context in a stream that was created,
/// and else in the thread.
fn prepare_driver(lowering: &mut Lowering, function: Function, arguments: &[Read]) -> Checked<()> {
    let called = counterpart::called_for(function, lowering.release()).map(Function::description);
    let Some(called) = called.filter(|it| matches!(it.library, Library::Driver | Library::File)) else {
        return Ok(());
    };
    let has_own_stream = function.description().parameters.iter().zip(arguments).any(|(parameter, read)| {
        matches!(parameter.kind, Type::Handle(HandleKind::Stream)) && read.argument.as_constant().is_none()
    });
    match called.needs {
        Needs::Context if !has_own_stream => lowering.bind_context()?,
        Needs::Context | Needs::Nothing => {}
        Needs::Init => lowering.context.initialize(&mut lowering.emitter),
        Needs::OwnContext => {
            lowering.context.initialize(&mut lowering.emitter);
            lowering.context.note_own();
        }
    }
    Ok(())
}
