//! Reads an argument or a field that a call takes in, unless it is a struct or a list.

use super::siblings::Siblings;
use super::words::{self, Read, is_null};
use crate::api::{Release, Type as CType};
use crate::expr::Expr;
use crate::lowering::{Emit, Fields, Lowering, lower_steps};
use crate::ops::kernels::{self, arguments};
use crate::program::{Argument, Expectation, KernelArgument};
use crate::scope::{Binding, Kernel, Resource, ResourceKind};
use crate::span::Checked;
use crate::spec::Node;

pub fn read(
    lowering: &mut Lowering,
    node: &Node,
    kind: CType,
    siblings: &Siblings,
    release: Release,
) -> Checked<Read> {
    let argument = match kind {
        CType::CallbackData(function) => callback(lowering, siblings.node(function), Some(node))?,
        _ if kind.scalar().is_none() && is_null(lowering, node) => Argument::Constant(0),
        CType::Text => Argument::Text(lowering.read().template(node)?),
        CType::DataPath => Argument::Path(lowering.paths.read(lowering.emitter.read(), node)?),
        CType::KernelName => return kernel_by_name(lowering, node, siblings),
        CType::ImagePath => return image(lowering, node, "file", Argument::ImagePath),
        CType::Image if node.as_map().is_some() => {
            return image(lowering, node, "data", Argument::ImageBytes);
        }
        CType::HostStub | CType::AnyKernel => return host_stub(lowering, node, kind),
        CType::Symbol => return symbol(lowering, node, release),
        CType::KernelArguments(kernel) => {
            Argument::KernelArguments(kernel_arguments(lowering, node, siblings, kernel)?)
        }
        CType::LaunchExtra(kernel) => {
            let list = only_key(node, "packed", "`{packed: [ARGUMENTS]}`")?;
            Argument::PackedArguments(kernel_arguments(lowering, list, siblings, kernel)?)
        }
        CType::HostFunction | CType::StreamCallback => {
            only_key(node, "steps", "`{steps: […]}`")?;
            Argument::HostFunction
        }
        _ => return words::read(lowering, node, kind, release),
    };
    Ok(argument.into())
}

fn kernel_arguments(
    lowering: &mut Lowering,
    list: &Node,
    siblings: &Siblings,
    position: usize,
) -> Checked<Vec<KernelArgument>> {
    let Some(named) = siblings.node(position) else {
        return list
            .fault("these arguments cannot be checked without their kernel")
            .help("name the kernel in the same map, even if `from` has it")
            .into();
    };
    let kernel = siblings.kernel(lowering, position);
    arguments::read(lowering, named, kernel.as_ref(), Some(list))
}

fn kernel_by_name(lowering: &mut Lowering, node: &Node, siblings: &Siblings) -> Checked<Read> {
    let owner = siblings.0.iter().find_map(|&(kind, node)| node.filter(|_| matches!(kind, CType::Handle(_))));
    let module = owner.and_then(|owner| lowering.names().resource(owner, "module", |_| true).ok().flatten());
    let (kernel, symbol) = kernels::kernel_in(lowering, module.as_ref(), node)?;
    Ok(Read { gives: Some(ResourceKind::Kernel(kernel)), ..symbol.into() })
}

/// A map that says where the code is, as `load_module` takes it, or else the path of a code object.
fn image(lowering: &mut Lowering, node: &Node, via: &str, pass: fn(u32) -> Argument) -> Checked<Read> {
    let mut fields = Fields::new(node.span);
    match node.as_map() {
        Some(_) => fields = Fields::read("a module's code", node.span, node, &kernels::CODE_FIELDS),
        None => fields.set("binary", node),
    }
    let image = kernels::module_image(lowering, fields.verify()?, via)?;
    Ok(Read { gives: Some(ResourceKind::Module(image)), ..pass(image).into() })
}

/// A kernel that is registered, a library's, or a pointer that a struct holds. `AnyKernel` also takes a module's.
fn host_stub(lowering: &mut Lowering, node: &Node, kind: CType) -> Checked<Read> {
    let fits = |known: &Binding| match known {
        Binding::Value(value) => value.value_type.is_integer(),
        _ => matches!(known.resource_kind(), Some(ResourceKind::Kernel(_))),
    };
    let (kernel, handle) = match lowering.names().reference(node, "kernel", &fits)? {
        Binding::Resource(ref resource @ Resource { kind: ResourceKind::Kernel(ref kernel), .. }) => {
            (kernel.clone(), resource.value())
        }
        Binding::Value(value) => return Ok(Argument::from(value.expr).into()),
        Binding::Handle(_, handle) => (Kernel::UNKNOWN, handle),
        _ => unreachable!("it fits"),
    };
    if matches!(kind, CType::HostStub)
        && !kernel.is_registered
        && !kernel.is_in_library
        && kernel != Kernel::UNKNOWN
    {
        let fault = node.fault("this function takes a registered kernel, and this one comes from a module");
        return fault.help("declare it with `via: registered`").into();
    }
    let argument = if kernel.is_registered { Argument::Symbol(kernel.entry) } else { handle.into() };
    Ok(Read {
        gives: Some(ResourceKind::Kernel(Kernel { is_registered: false, ..kernel })),
        ..argument.into()
    })
}

/// `kernel.variable`. A buffer or an integer is passed as it is, and is no symbol to the runtime.
fn symbol(lowering: &mut Lowering, node: &Node, release: Release) -> Checked<Read> {
    let is_variable = |known: &Binding| matches!(known, Binding::DeviceVariable(..));
    let (kernel, name) = match lowering.names().reference(node, "`__device__` variable", &is_variable) {
        Ok(Binding::DeviceVariable(kernel, name)) => (kernel, name),
        Ok(_) => unreachable!("it fits"),
        Err(mut refusal) => {
            refusal
                .0
                .iter_mut()
                .for_each(|fault| _ = fault.help.get_or_insert("write `KERNEL.VARIABLE`".to_owned()));
            return words::read(lowering, node, CType::Address, release).or(Err(refusal));
        }
    };
    if !kernel.is_registered {
        let fault = node.fault("only the variables of a registered kernel have symbols");
        return fault
            .help("declare the kernel with `via: registered`, or look the variable up with `get_global`")
            .into();
    }
    let (image, may_fail) =
        (kernel.entry.image, lowering.expectation().is_some_and(|it| it != Expectation::Success));
    let variables = if lowering.is_dead() { None } else { lowering.images.variables(image) };
    let size = match &variables {
        Some(variables) => variables.iter().find(|(known, _)| *known == name).map(|&(_, size)| size),
        None => Some(0),
    };
    match size {
        Some(size) => lowering.registrations.add_variable(&mut lowering.emitter, image, &name, size),
        None if may_fail => {}
        None => {
            let fault = node.fault(format!("the kernel's code has no variable named `{name}`"));
            return fault.suggest(&name, variables.iter().flatten().map(|(known, _)| known)).into();
        }
    }
    Ok(Read { size: size.map(Expr::Constant), ..Argument::DeviceVariable(image, name).into() })
}

/// The value in a map that must have this key alone.
fn only_key<'n>(node: &'n Node, key: &str, wanted: &str) -> Checked<&'n Node> {
    match node.as_single_entry() {
        Some(entry) if entry.name().text == key => Ok(&entry.value),
        _ => node.fault(format!("expected {wanted} or `null`")).into(),
    }
}

/// A host function's steps travel in its data.
pub fn callback(lowering: &mut Lowering, function: Option<&Node>, data: Option<&Node>) -> Checked<Argument> {
    if let Some(data) = data.filter(|data| !is_null(lowering, data)) {
        let fault = data.fault("a host function's data must be `null`");
        return fault.help("its steps see the values that names had when it was queued").into();
    }
    let Some(steps) = function.and_then(Node::as_single_entry).filter(|entry| entry.name().text == "steps")
    else {
        return Ok(Argument::Constant(0));
    };
    Ok(Argument::Callback(lowering.collect_callback(|lowering| lower_steps(lowering, &steps.value))))
}
