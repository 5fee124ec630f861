//! Holds a `call` of a vendor's function to the description. What it finds is a warning, since a step may be wrong
//! on purpose.

use crate::api::types::HandleKind;
use crate::api::{Description, Function, Library, Release, Returns, Type, Vendor};
use crate::expr::Scalar;
use crate::lowering::{Emit, Fields, Lowering};
use crate::program::{Argument, CValue, Symbol, SymbolSource};
use crate::scope::Binding;
use crate::span::{Diagnostic, Excerpt};
use crate::spec::Node;

/// The step's signature.
struct Stated<'a> {
    fields: &'a Fields<'a>,
    arguments: &'a [CValue],
    returns: Returns,
}

/// Gives the described function that the step calls on this back end, if that tells what the step does.
pub fn check(
    lowering: &mut Lowering,
    fields: &Fields,
    symbol: &Symbol,
    arguments: &[CValue],
    returns: Returns,
) -> Option<Function> {
    if !matches!(symbol.library, SymbolSource::Known(library) if library != Library::C) {
        return None;
    }
    let stated = Stated { fields, arguments, returns };
    // Each back end's name is checked, so that a typo does not wait for that machine.
    let function = &fields["function"];
    let names =
        function.as_map().map_or(vec![function], |entries| entries.iter().map(|it| &it.value).collect());
    for name in names.into_iter().filter_map(Node::as_scalar) {
        if let Err(warning) = agreeing(lowering, &stated, name) {
            lowering.scope().warn(warning);
        }
    }
    agreeing(lowering, &stated, Excerpt::derived(&symbol.name, function.span))
        .ok()
        .flatten()
        .filter(takes_plain_arguments)
}

/// A `call` has no way to say what kernel arguments, a host function or a struct that it passes stand for.
fn takes_plain_arguments(function: &Function) -> bool {
    function.description().parameters.iter().all(|parameter| match parameter.kind {
        Type::KernelArguments(_)
        | Type::CallbackData(_)
        | Type::Struct(_)
        | Type::List { .. }
        | Type::Symbol => false,
        Type::Pointer { to, is_used_later, .. } => !is_used_later && to.as_struct().is_none(),
        _ => true,
    })
}

fn agreeing(lowering: &mut Lowering, stated: &Stated, name: Excerpt) -> Result<Option<Function>, Diagnostic> {
    let mut first_contradiction = None;
    for function in Function::called(name.text).filter(|function| function.description().is_direct()) {
        let description = function.description();
        let vendor = description.vendor_of(name.text).expect("it is called so");
        match contradiction(lowering, stated, name, function, vendor) {
            None => return unrenamed(name, description).map_or(Ok(Some(function)), Err),
            Some(warning) => first_contradiction.get_or_insert(
                warning.help(format!("its signature is {}", description.signature_as(name.text))),
            ),
        };
    }
    if let Some(warning) = first_contradiction {
        return Err(warning);
    }
    let described = || lowering.ops.direct.keys().copied();
    let is_new = |word: &str| described().flat_map(words).all(|known| known != word);
    match described().find(|known| is_a_slip_away(name.text, known)).filter(|_| words(name.text).any(is_new))
    {
        Some(known) => Err(name
            .fault(format!("`{}` may be misspelt", name.text))
            .help(format!("did you mean `{known}`?"))),
        None => Ok(None),
    }
}

/// A header may rename a function, and the library then keeps an older one under the plain name.
fn unrenamed(name: Excerpt, description: &Description) -> Option<Diagnostic> {
    let symbol = Some(description.spelled(name.text)?.0.symbol).filter(|it| *it != name.text)?;
    let fault = name.fault(format!("the header renames `{}`, so this calls an older function", name.text));
    Some(fault.help(format!("write `{symbol}`")))
}

/// `hipMemcpy2D` and `hipMemcpy3D` are not: the vendors number their variants.
fn is_a_slip_away(written: &str, known: &str) -> bool {
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let slips = if known.len() < 20 { 1 } else { 2 };
    written.len().abs_diff(known.len()) <= slips
        && digits(written) == digits(known)
        && strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase()) <= slips
}

/// Each but the first starts with a capital. A name that is made of familiar ones, as `hipGetDeviceFlags` is, is far
/// more likely another function than a typo.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let starts = name.match_indices(char::is_uppercase).map(|(start, _)| start);
    [0].into_iter()
        .chain(starts.clone())
        .zip(starts.chain([name.len()]))
        .map(|(start, end)| &name[start..end])
}

fn contradiction(
    lowering: &mut Lowering,
    stated: &Stated,
    name: Excerpt,
    function: Function,
    vendor: Vendor,
) -> Option<Diagnostic> {
    let (description, Stated { fields, arguments, returns }) = (function.description(), stated);
    let (wanted, given) = (description.parameters.len(), arguments.len());
    if wanted != given {
        return Some(name.fault(format!("`{}` is given {given} arguments, and takes {wanted}", name.text)));
    }
    let nodes = fields.get("args").map_or(&[][..], Node::one_or_many);
    for (position, ((parameter, value), node)) in
        description.parameters.iter().zip(*arguments).zip(nodes).enumerate()
    {
        if !fits(value, parameter.kind, lowering.release())
            || is_another_handle(lowering, node, parameter.kind)
        {
            let c_type = description.c_type(position, description.spelled(name.text)?.0, vendor);
            return Some(node.fault(format!("`{}` takes `{c_type} {}` here", name.text, parameter.name)));
        }
    }
    // Leaving a result unread, or reading it as a plain value, does no harm.
    let is_misread = returns.has_status() && *returns != description.returns;
    is_misread.then(|| name.fault(format!("`{}` returns `{}`", name.text, description.c_result(vendor))))
}

/// Whether C passes the two alike, and an output has room for what is written to it.
fn fits(value: &CValue, kind: Type, release: Release) -> bool {
    match (value, kind) {
        (CValue::Struct(_) | CValue::Bytes { .. }, Type::Struct(_)) => value.size() == kind.size(release),
        (CValue::Struct(_) | CValue::Bytes { .. }, _) => false,
        (CValue::Pointer { value: Argument::Reference(target), .. }, Type::Pointer { to, .. }) => {
            match **target {
                _ if matches!(to, Type::HeldBy(_)) => true,
                CValue::Struct(_) | CValue::Bytes { .. } => target.size() >= to.size(release),
                _ => fits(target, *to, release),
            }
        }
        _ => {
            let is_float = |scalar| matches!(scalar, Some(Scalar::F32 | Scalar::F64));
            let scalar = if let CValue::Number { scalar, .. } = value { Some(*scalar) } else { None };
            value.size() == kind.size(release) && is_float(scalar) == is_float(kind.scalar())
        }
    }
}

/// Whether it names an event where a stream belongs, or the like.
fn is_another_handle(lowering: &mut Lowering, node: &Node, kind: Type) -> bool {
    let noun = |kind| match kind {
        Type::Handle(kind) => Some(kind.noun()),
        Type::Address | Type::Bytes(..) | Type::Buffer(..) => Some("buffer"),
        _ => None,
    };
    if let Some(entries) = node.as_map() {
        let out = entries.iter().find(|entry| entry.name().text == "out").and_then(|it| it.value.as_scalar());
        let made = HandleKind::ALL.iter().find(|it| out.is_some_and(|out| out.text == it.word()));
        return made.zip(kind.output().and_then(noun)).is_some_and(|(made, wanted)| made.noun() != wanted);
    }
    let Some(wanted) = noun(kind) else { return false };
    let named = lowering.names().reference(node, "handle", &|_| true).ok();
    named.as_ref().and_then(Binding::resource_kind).is_some_and(|found| found.noun() != wanted)
}
