//! Reads the arguments that a direct call passes in.

use super::structs;
use super::words::{self, Read, is_null};
use crate::api::{Direction, Function, Number, Release, Type as CType};
use crate::lowering::{Emit, Fields, Lowering, lower_steps};
use crate::ops::kernels::{self, launch};
use crate::program::{Argument, CValue};
use crate::scope::{Kernel, Resource, ResourceKind};
use crate::span::Checked;
use crate::spec::Node;

/// A call's arguments so far. Until its outputs are read, those are null.
pub struct Inputs {
    function: Function,
    read: Vec<Read>,
    /// What the arguments say of a module or a kernel that the call gives.
    gives: Option<ResourceKind>,
}

impl Inputs {
    pub fn read(lowering: &mut Lowering, function: Function, given: &[Node]) -> Checked<Self> {
        let mut inputs = Self { function, read: Vec::new(), gives: None };
        for (position, parameter) in function.description().parameters.iter().enumerate() {
            let read = if parameter.is_unsigned_on_cuda_alone() {
                Argument::from(words::int_of_either_sign(lowering, &given[position])?).into()
            } else {
                inputs.read_one(lowering, given, position, parameter.kind)?
            };
            inputs.read.push(read);
        }
        Ok(inputs)
    }

    pub fn argument(&self, position: usize) -> &Argument {
        &self.read[position].argument
    }

    pub fn resource(&self, position: usize) -> Option<&Resource> {
        self.read[position].resource.as_ref()
    }

    pub fn gives(&self) -> Option<&ResourceKind> {
        self.gives.as_ref()
    }

    /// The type of the value of the attribute at this position.
    pub fn held_by(&self, attribute: usize, release: Release) -> Number {
        let CType::Enum(attributes) = self.function.description().parameters[attribute].kind else {
            unreachable!("an attribute is of an enum")
        };
        attributes.held_by(self.argument(attribute).as_constant(), release)
    }

    pub fn set_output(&mut self, position: usize, read: Read) {
        self.read[position] = read;
    }

    pub fn into_arguments(self) -> Vec<Argument> {
        self.read.into_iter().map(|read| read.argument).collect()
    }

    fn read_one(
        &mut self,
        lowering: &mut Lowering,
        given: &[Node],
        position: usize,
        kind: CType,
    ) -> Checked<Read> {
        let (node, release) = (&given[position], lowering.release());
        let argument = match kind {
            _ if kind.output().is_some() => Argument::Constant(0),
            CType::Struct(kind) => {
                // A struct that is only mapped to something else need not be one that this runtime has.
                let release =
                    if self.function.description().exists_on(release) { release } else { Release::CPU };
                structs::read(lowering, node, kind, release, Argument::Copy)?
            }
            CType::CallbackData => return callback(lowering, &given[position - 1], node),
            _ if kind.scalar().is_none() && is_null(lowering, node) => Argument::Constant(0),
            CType::Pointer { direction: Direction::In, to, is_used_later } => match *to {
                CType::Struct(kind) => structs::read(lowering, node, kind, release, Argument::Reference)?,
                CType::HeldBy(attribute) => {
                    let scalar = self.held_by(attribute, release).scalar;
                    let value = launch::number(lowering, node, scalar)?.into();
                    Argument::Reference(Box::new(CValue::Number { scalar, value, save: None }))
                }
                _ => match words::read(lowering, node, *to, release)?.argument {
                    value if is_used_later => Argument::Lasting(value.as_expr().expect("it fits a word")),
                    value => Argument::Reference(Box::new(CValue::word(to.scalar(), value, None))),
                },
            },
            CType::Text => Argument::Text(lowering.read().template(node)?),
            CType::KernelName => {
                let module = self.read.iter().find_map(|earlier| earlier.resource.as_ref());
                let (kernel, symbol) = kernels::kernel_in(lowering, module, node)?;
                self.gives = Some(ResourceKind::Kernel(kernel));
                symbol
            }
            CType::ImagePath => Argument::ImagePath(self.image(lowering, node, "file")?),
            CType::Image if node.as_map().is_some() => {
                Argument::ImageBytes(self.image(lowering, node, "data")?)
            }
            CType::HostStub => return self.host_stub(lowering, node),
            CType::KernelArguments(kernel) => Argument::KernelArguments(launch::arguments(
                lowering,
                &given[kernel],
                self.kernel(kernel),
                Some(node),
            )?),
            CType::LaunchExtra(kernel) => {
                let list = only_key(node, "packed", "`{packed: [ARGUMENTS]}`")?;
                Argument::PackedArguments(launch::arguments(
                    lowering,
                    &given[kernel],
                    self.kernel(kernel),
                    Some(list),
                )?)
            }
            CType::HostFunction | CType::StreamCallback => {
                only_key(node, "steps", "`{steps: […]}`")?;
                Argument::HostFunction
            }
            _ => return words::read(lowering, node, kind, release),
        };
        Ok(argument.into())
    }

    fn kernel(&self, position: usize) -> Option<&Kernel> {
        match &self.resource(position)?.kind {
            ResourceKind::Kernel(kernel) => Some(kernel),
            _ => None,
        }
    }

    /// A map that says where the code is, as `load_module` takes it, or else the path of a code object.
    fn image(&mut self, lowering: &mut Lowering, node: &Node, via: &str) -> Checked<u32> {
        let mut fields = Fields::new(node.span);
        match node.as_map() {
            Some(_) => fields = Fields::read("a module's code", node.span, node, &kernels::CODE_FIELDS),
            None => fields.set("binary", node),
        }
        let image = kernels::module_image(lowering, fields.verify()?, via)?;
        self.gives = Some(ResourceKind::Module(image));
        Ok(image)
    }

    fn host_stub(&mut self, lowering: &mut Lowering, node: &Node) -> Checked<Read> {
        let resource =
            lowering.names().resource(node, "kernel", |kind| matches!(kind, ResourceKind::Kernel(_)))?;
        let Some(Resource { kind: ResourceKind::Kernel(kernel), .. }) = &resource else {
            return Ok(Argument::Constant(0).into());
        };
        if !kernel.is_registered {
            let fault =
                node.fault("this function takes a registered kernel, and this one comes from a module");
            return fault.help("declare it with `via: registered`").into();
        }
        self.gives = Some(ResourceKind::Kernel(Kernel { is_registered: false, ..kernel.clone() }));
        Ok(Read { argument: Argument::Symbol(kernel.entry), resource })
    }
}

/// The value in a map that must have this key alone.
fn only_key<'n>(node: &'n Node, key: &str, wanted: &str) -> Checked<&'n Node> {
    match node.as_single_entry() {
        Some(entry) if entry.name().text == key => Ok(&entry.value),
        _ => node.fault(format!("expected {wanted} or `null`")).into(),
    }
}

/// A host function's steps travel in its data.
fn callback(lowering: &mut Lowering, function: &Node, data: &Node) -> Checked<Read> {
    if !is_null(lowering, data) {
        let fault = data.fault("a host function's data must be `null`");
        return fault.help("its steps see the values that names had when it was queued").into();
    }
    let Some(steps) = function.as_single_entry().filter(|entry| entry.name().text == "steps") else {
        return Ok(Argument::Constant(0).into());
    };
    Ok(Argument::Callback(lowering.collect_callback(|lowering| lower_steps(lowering, &steps.value))).into())
}
