//! The `launch` op, and the checking of its arguments against the kernel's signature.

use crate::api::{Function, Release, StructKind};
use crate::expr::{Expr, Scalar, Type, Typed};
use crate::limits;
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::ops::common::{STREAM, driver_stream};
use crate::program::{Argument, CValue, Code, EntryPoint, ParameterType};
use crate::scope::{Column, Kernel, Resource, ResourceKind, Signature};
use crate::span::Checked;
use crate::spec::Node;

const DIMENSIONS: Kind = Kind::OneOrMany(&Kind::Integer);

pub const OP: Op = Op {
    name: "launch",
    doc: "Queues a kernel. Its arguments are checked against its signature before the run.",
    example: "launch: {kernel: affine, grid: 4, block: 64, stream: s, args: [dev, 256]}",
    fields: &[
        Field::required("kernel", Kind::Handle("kernel"), "The kernel."),
        Field::optional("grid", DIMENSIONS, "Blocks: a number, or up to three. The default is 1."),
        Field::optional(
            "block",
            DIMENSIONS,
            "Threads in a block: a number, or up to three. The default is 1.",
        ),
        Field::optional("shared", Kind::Size, "Bytes of dynamic shared memory. The default is 0."),
        STREAM,
        Field::optional(
            "args",
            Kind::OneOrMany(&Kind::Either(&[Kind::Value, Kind::Map(&Kind::Number)])),
            "Buffers and numbers. `{i32: n}` states a type, as a binary's numbers must.",
        ),
    ],
    calls: &[Function::ModuleLaunchKernel, Function::LaunchKernel],
    lower: launch,
    ..Op::PLAIN
};

pub struct Shape {
    grid: [Expr; 3],
    block: [Expr; 3],
    shared: Expr,
}

const ONE: [Expr; 3] = [const { Expr::Constant(1) }; 3];

impl Default for Shape {
    fn default() -> Self {
        Self { grid: ONE, block: ONE, shared: Expr::Constant(0) }
    }
}

pub type Arguments = Vec<(ParameterType, Expr)>;

fn launch(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let resource = lowering
        .names()
        .resource(&fields["kernel"], "kernel", |kind| matches!(kind, ResourceKind::Kernel(_)))?;
    let kernel = match &resource {
        Some(Resource { kind: ResourceKind::Kernel(kernel), .. }) => Some(kernel),
        _ => None,
    };
    let registered_entry = kernel.filter(|kernel| kernel.is_registered).map(|kernel| kernel.entry);
    let shared_type = if registered_entry.is_some() { Scalar::U64 } else { Scalar::U32 };
    let shape = Shape {
        grid: fields.map("grid", |node| dimensions(lowering, node))?.unwrap_or(ONE),
        block: fields.map("block", |node| dimensions(lowering, node))?.unwrap_or(ONE),
        shared: fields
            .map("shared", |node| lowering.read().encoded(node, shared_type))?
            .unwrap_or(Expr::Constant(0)),
    };
    let stream = if registered_entry.is_some() {
        lowering.names().stream(fields)?
    } else {
        driver_stream(lowering, fields)?
    };
    let arguments = arguments(lowering, &fields["kernel"], kernel, fields.get("args"))?;
    if let Some(entry) = registered_entry {
        registered(lowering, entry, shape, stream, arguments);
        return Ok(());
    }
    let handle = resource.map_or(Expr::Constant(0), |kernel| kernel.load(Column::Handle));
    let numbers =
        [handle].into_iter().chain(shape.grid).chain(shape.block).chain([shape.shared]).map(Argument::from);
    let rest = [stream, Argument::KernelArguments(arguments), Argument::Constant(0)];
    lowering.call(Function::ModuleLaunchKernel, numbers.chain(rest).collect::<Vec<_>>());
    Ok(())
}

pub fn registered(
    lowering: &mut Lowering,
    kernel: EntryPoint,
    shape: Shape,
    stream: Argument,
    arguments: Arguments,
) {
    let dim3 = |extents| Argument::Copy(Box::new(dim3(extents, lowering.release())));
    let (grid, block, arguments) =
        (dim3(shape.grid), dim3(shape.block), Argument::KernelArguments(arguments));
    lowering.call(
        Function::LaunchKernel,
        [Argument::Symbol(kernel), grid, block, arguments, shape.shared.into(), stream],
    );
}

pub fn dim3([x, y, z]: [Expr; 3], release: Release) -> CValue {
    CValue::described_struct(StructKind::Dim3, release, [("x", x.into()), ("y", y.into()), ("z", z.into())])
}

pub fn dimensions(lowering: &mut Lowering, node: &Node) -> Checked<[Expr; 3]> {
    let given = node.one_or_many();
    if !(1..=3).contains(&given.len()) {
        return node.fault(format!("expected one to three numbers, found {}", given.len())).into();
    }
    let mut extents = ONE;
    for (extent, node) in extents.iter_mut().zip(given) {
        *extent = lowering.read().encoded(node, Scalar::U32)?;
    }
    Ok(extents)
}

/// `named` is where the step names the kernel.
pub fn arguments(
    lowering: &mut Lowering,
    named: &Node,
    kernel: Option<&Kernel>,
    list: Option<&Node>,
) -> Checked<Arguments> {
    let (given, at) = (list.map_or(&[][..], Node::one_or_many), list.unwrap_or(named));
    if given.len() > limits::KERNEL_ARGUMENTS {
        return at
            .fault(format!("this is over the limit of {} kernel arguments", limits::KERNEL_ARGUMENTS))
            .into();
    }
    let Some(Kernel { signature: Signature::Known(parameters), entry, .. }) = kernel else {
        let is_checked = kernel.is_none_or(|kernel| kernel.signature == Signature::Stated);
        return given.iter().map(|node| self_typed_argument(lowering, node, is_checked)).collect();
    };
    let signature = || {
        let name = named.as_scalar().map_or("", |name| name.text);
        format!(
            "its signature is {name}({})",
            parameters.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
        )
    };
    if given.len() != parameters.len() {
        let fault = at.fault(format!("the kernel takes {} arguments, not {}", parameters.len(), given.len()));
        return fault.help(signature()).into();
    }
    let takes_duration = matches!(lowering.images.code(entry.image), Code::Builtin(name) if name == "delay");
    let lower = |(node, &parameter)| {
        let value = if takes_duration {
            lowering.read().value(node, Type::Duration).map(|value| (parameter, value))
        } else {
            argument(lowering, node, parameter)
        };
        value.map_err(|mut refusal| {
            refusal.0.iter_mut().for_each(|fault| _ = fault.help.get_or_insert_with(signature));
            refusal
        })
    };
    given.iter().zip(parameters.iter()).map(lower).collect()
}

/// `{i32: n}`.
pub fn stated(lowering: &mut Lowering, node: &Node) -> Checked<Option<(Scalar, Expr)>> {
    if node.as_map().is_none() {
        return Ok(None);
    }
    let entry =
        node.as_single_entry().ok_or_else(|| node.fault("expected one type and its value: `{i32: n}`"))?;
    let scalar = Scalar::ALL[lowering.read().choice(&entry.key, "type", &Scalar::NAMES)?];
    Ok(Some((scalar, number(lowering, &entry.value, scalar)?)))
}

/// A 64-bit integer takes a duration as its nanoseconds.
pub fn number(lowering: &mut Lowering, node: &Node, scalar: Scalar) -> Checked<Expr> {
    let written = node.scalar("a number")?;
    match (lowering.read().typed(written)?, scalar) {
        (Typed { value_type: Type::Duration, expr }, Scalar::I64 | Scalar::U64) => Ok(expr),
        (typed, _) => lowering.read().encode(typed.into_type(scalar.value_type(), written)?, scalar, written),
    }
}

fn argument(
    lowering: &mut Lowering,
    node: &Node,
    parameter: ParameterType,
) -> Checked<(ParameterType, Expr)> {
    let value = match (stated(lowering, node)?, parameter) {
        (Some((scalar @ (Scalar::U16 | Scalar::I16), bits)), ParameterType::Scalar(wanted))
            if wanted.is_short_float() =>
        {
            return Ok((ParameterType::Scalar(scalar), bits));
        }
        (Some((scalar, value)), ParameterType::Scalar(wanted)) if scalar == wanted => Ok(value),
        (Some((Scalar::U64, address)), ParameterType::Pointer { .. }) => Ok(address),
        (Some((scalar, bits)), ParameterType::Other { bytes }) if scalar.bytes() == bytes as usize => {
            return Ok((ParameterType::Scalar(scalar), bits));
        }
        (Some((scalar, _)), _) => {
            node.fault(format!("this parameter is {parameter}, not {}", scalar.name())).into()
        }
        (None, ParameterType::Scalar(scalar)) => number(lowering, node, scalar),
        (None, ParameterType::Boolean) => lowering.read().value(node, Type::Boolean),
        (None, ParameterType::Pointer { .. }) => Ok(lowering.names().buffer(node)?.device_address()),
        (None, ParameterType::Other { .. }) => node
            .fault(format!("a scenario cannot write {parameter}"))
            .help("pass its fields one by one")
            .into(),
    };
    Ok((parameter, value?))
}

/// An argument for a kernel with no known signature.
fn self_typed_argument(
    lowering: &mut Lowering,
    node: &Node,
    is_checked: bool,
) -> Checked<(ParameterType, Expr)> {
    const POINTER: ParameterType = ParameterType::Pointer { to_const: false };
    if let Some((scalar, value)) = stated(lowering, node)? {
        return Ok((ParameterType::Scalar(scalar), value));
    }
    let not_a_buffer = match lowering.names().buffer(node) {
        Ok(buffer) => return Ok((POINTER, buffer.device_address())),
        Err(refusal) => refusal,
    };
    let written = node.scalar("an argument")?;
    let value = lowering.read().typed(written).map_err(|_| not_a_buffer)?;
    if is_checked {
        let fault = node.fault("a binary does not say what type this argument has");
        return fault.help(format!("state it: `{{i32: {}}}`", written.text)).into();
    }
    Ok((POINTER, value.expr))
}
