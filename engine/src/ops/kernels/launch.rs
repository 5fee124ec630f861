//! The `launch` op.

use super::arguments;
use crate::api::{Function, Release, StructKind};
use crate::expr::{Expr, Scalar};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::ops::common::{STREAM, driver_stream};
use crate::program::{Argument, CValue, EntryPoint, KernelArgument};
use crate::scope::{Column, Resource, ResourceKind};
use crate::span::Checked;
use crate::spec::Node;

const DIMENSIONS: Kind = Kind::OneOrMany(&Kind::Integer);

pub const OP: Op = Op {
    name: "launch",
    doc: "Queues a kernel. Its arguments are checked against its signature before the run.",
    example: "launch: {kernel: affine, grid: 4, block: 64, stream: s, args: [dev, 256]}",
    fields: &[
        Field::required("kernel", Kind::Handle("kernel"), "The kernel."),
        Field::optional(
            "grid",
            DIMENSIONS,
            "The grid's size in blocks: one number, or a list of up to three. The default is 1.",
        ),
        Field::optional(
            "block",
            DIMENSIONS,
            "A block's size in threads: one number, or a list of up to three. The default is 1.",
        ),
        Field::optional("shared", Kind::Size, "Bytes of dynamic shared memory. The default is 0."),
        STREAM,
        Field::optional(
            "args",
            Kind::OneOrMany(&Kind::KernelArgument),
            "The kernel's arguments: buffers, numbers, and a list for each \
             [struct](kernels.md#structs-as-arguments). For a `binary` kernel, give each number's type, as \
             in `{i32: n}`.",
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
    let arguments = arguments::read(lowering, &fields["kernel"], kernel, fields.get("args"))?;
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
    arguments: Vec<KernelArgument>,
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
