//! Ops on what a loaded module holds: its globals, and its kernels' attributes.

use crate::api::Function;
use crate::api::constants::{function_attribute, registered_attribute};
use crate::api::types::HandleKind;
use crate::expr::{Expr, Place, Scalar, Template, Type};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::program::{Argument, Holds};
use crate::scope::{Column, Memory, Resource, ResourceKind};
use crate::span::Checked;

const KERNEL: Field = Field::required("kernel", Kind::Handle("kernel"), "The kernel.");

pub const GET_GLOBAL: Op = Op {
    name: "get_global",
    doc: "Looks up a `__device__` or `__constant__` variable. It becomes a device buffer that the module owns.",
    example: "get_global: {name: table, module: m}",
    fields: &[
        Field::optional("name", Kind::Name, "The buffer's name."),
        Field::required("module", Kind::Handle("module"), "The module."),
        Field::optional("symbol", Kind::Text, "The variable's symbol. The default is the value of `name`."),
        Field::OUT,
    ],
    calls: &[Function::ModuleGetGlobal],
    beside: &[Field::save("The variable's size in bytes.")],
    lower: get_global,
    ..Op::PLAIN
};

pub const GET_ATTRIBUTE: Op = Op {
    name: "function_attribute",
    doc: "Asks for one of a kernel's attributes. For a kernel with `via: registered`, the runner first calls \
          `hipGetFuncBySymbol`.",
    example: "{function_attribute: {kernel: affine, attribute: max_threads_per_block}, save: most}",
    fields: &[
        KERNEL,
        Field::required("attribute", Kind::Constant(function_attribute::ALL), "The attribute."),
        Field::OUT,
    ],
    calls: &[Function::FuncGetAttribute, Function::GetFuncBySymbol],
    means: &[Function::GetFuncBySymbol],
    beside: &[Field::save("The attribute's value.")],
    lower: |lowering, fields| {
        let attribute =
            lowering.read().enumerator(&fields["attribute"], "attribute", function_attribute::ALL)?;
        let kernel = match kernel(lowering, fields)? {
            stub @ Argument::Symbol(_) => look_up(lowering, stub)?,
            handle => handle,
        };
        let value = lowering.names().saved_output(fields, Type::Integer)?;
        lowering.call(Function::FuncGetAttribute, [value, attribute, kernel]);
        Ok(())
    },
    ..Op::PLAIN
};

pub const SET_ATTRIBUTE: Op = Op {
    name: "set_function_attribute",
    doc: "Sets one of a kernel's attributes.",
    example: "set_function_attribute: {kernel: affine, attribute: max_dynamic_shared_bytes, value: 32KiB}",
    fields: &[
        KERNEL,
        Field::required("attribute", Kind::Constant(registered_attribute::ALL), "The attribute."),
        Field::required("value", Kind::Integer, "Its value."),
    ],
    calls: &[Function::ModuleFuncSetAttribute, Function::FuncSetAttribute],
    lower: |lowering, fields| {
        let kernel = kernel(lowering, fields)?;
        let (function, attributes) = match kernel {
            Argument::Symbol(_) => (Function::FuncSetAttribute, registered_attribute::ALL),
            _ => (Function::ModuleFuncSetAttribute, function_attribute::ALL),
        };
        let attribute = lowering.read().enumerator(&fields["attribute"], "attribute", attributes)?;
        let value = lowering.read().encoded(&fields["value"], Scalar::I32)?;
        lowering.call(function, [kernel, attribute, value.into()]);
        Ok(())
    },
    ..Op::PLAIN
};

pub fn module(lowering: &mut Lowering, fields: &Fields) -> Checked<Option<Resource>> {
    lowering.names().resource(&fields["module"], "module", |kind| {
        matches!(kind, ResourceKind::Module(_) | ResourceKind::Handle(HandleKind::Module))
    })
}

fn get_global(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let module = module(lowering, fields)?.map_or(Expr::Constant(0), |module| module.load(Column::Handle));
    let symbol =
        fields.get("symbol").or(fields.get("name")).ok_or_else(|| fields.fault("`symbol` is needed"))?;
    let symbol = Argument::Text(Template::literal(&lowering.read().constant_text(symbol)?));
    let saved = lowering.names().saved(fields, Type::Integer)?;
    let buffer = lowering.resources().create(fields, ResourceKind::Buffer(Memory::Device))?;
    lowering.bind_context()?;
    let arguments = [Argument::Output(Some(buffer.place(Column::Size))), module.into(), symbol];
    lowering.resources().call_to_create(fields, &buffer, Function::ModuleGetGlobal, arguments, |lowering| {
        if let Some(saved) = saved {
            lowering.set(saved, buffer.load(Column::Size));
        }
        Ok(())
    })
}

/// A kernel's handle, or a registered one's host stub.
fn kernel(lowering: &mut Lowering, fields: &Fields) -> Checked<Argument> {
    Ok(
        match lowering
            .names()
            .resource(&fields["kernel"], "kernel", |kind| matches!(kind, ResourceKind::Kernel(_)))?
        {
            Some(Resource { kind: ResourceKind::Kernel(kernel), .. }) if kernel.is_registered => {
                Argument::Symbol(kernel.entry)
            }
            kernel => {
                lowering.bind_context()?;
                kernel.map_or(Expr::Constant(0), |kernel| kernel.load(Column::Handle)).into()
            }
        },
    )
}

/// The step's `expect` is for the call that uses the handle, so this one must succeed.
pub fn look_up(lowering: &mut Lowering, stub: Argument) -> Checked<Argument> {
    let handle = lowering.temporary("function", Holds::Handle(HandleKind::Kernel))?;
    let steps = lowering.collect(|lowering| {
        lowering.call(Function::GetFuncBySymbol, [Argument::Output(Some(Place::Slot(handle))), stub]);
        Ok(())
    });
    lowering.emit_all(steps);
    Ok(Argument::Slot(handle))
}
