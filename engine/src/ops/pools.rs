//! Ops on the pools that stream-ordered allocations come from.

use super::common::{DEVICE, device_or_first};
use crate::api::constants::{allocation_type, location_type, pool_attribute};
use crate::api::types::HandleKind::Pool;
use crate::api::{Function, StructKind};

use crate::expr::{Expr, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, handle_argument};
use crate::program::{Argument, CValue};
use crate::scope::{Binding, ResourceKind};
use crate::span::Checked;

const NAME: Field = Field::optional("name", Kind::Name, "The pool's name.");
const POOL: Field = Field::required("pool", Kind::Handle("pool"), "The pool.");
const ATTRIBUTE: Field = Field::required("name", Kind::Constant(pool_attribute::ALL), "The attribute.");
const ROLES: [&str; 2] = ["current", "default"];

pub static FAMILY: Family = Family {
    title: "Pools",
    ops: &[
        Op {
            name: "create_pool",
            doc: "Creates a memory pool on a device, for `alloc` to allocate from.",
            example: "create_pool: scratch",
            fields: &[NAME, DEVICE, Field::OUT],
            calls: &[Function::MemPoolCreate],
            lower: |lowering, fields| {
                let given = [
                    ("allocType", lowering.named(&allocation_type::PINNED)),
                    ("location.type", lowering.named(&location_type::DEVICE)),
                    ("location.id", device_or_first(lowering.read(), fields)?.into()),
                ];
                let properties =
                    CValue::described_struct(StructKind::PoolProperties, lowering.release(), given);
                let properties = Argument::Reference(Box::new(properties));
                name_pool(lowering, fields, Function::MemPoolCreate, properties)
            },
            ..Op::PLAIN
        },
        Op {
            name: "get_pool",
            doc: "Gets a device's current or default memory pool, and gives it a name.",
            example: "get_pool: {name: own, which: default}",
            fields: &[
                NAME,
                Field::optional(
                    "which",
                    Kind::Choice(&ROLES),
                    "`current` gets the device's current pool, and `default` the pool that the device starts \
                     with. Without this key, the step gets the current pool.",
                ),
                DEVICE,
                Field::OUT,
            ],
            calls: &[Function::DeviceGetMemPool, Function::DeviceGetDefaultMemPool],
            lower: |lowering, fields| {
                let role =
                    fields.map("which", |node| lowering.read().choice(node, "pool", &ROLES))?.unwrap_or(0);
                let function = [Function::DeviceGetMemPool, Function::DeviceGetDefaultMemPool][role];
                let device = device_or_first(lowering.read(), fields)?;
                name_pool(lowering, fields, function, device.into())
            },
            ..Op::PLAIN
        },
        Op {
            name: "set_pool",
            doc: "Makes a pool the current pool of a device.",
            example: "set_pool: p",
            fields: &[POOL, DEVICE],
            calls: &[Function::DeviceSetMemPool],
            lower: |lowering, fields| {
                let arguments = [
                    device_or_first(lowering.read(), fields)?.into(),
                    lowering.names().handle(&fields["pool"], Pool)?,
                ];
                lowering.call(Function::DeviceSetMemPool, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "destroy_pool",
            doc: "Destroys a pool. The name keeps the old handle, so that you can test its use afterwards.",
            example: "destroy_pool: p",
            fields: &[POOL],
            calls: &[Function::MemPoolDestroy],
            lower: |lowering, fields| {
                let pool = lowering
                    .names()
                    .resource(&fields["pool"], "pool", |kind| *kind == ResourceKind::Handle(Pool))?;
                let handle = handle_argument(
                    lowering.backend(),
                    &pool.clone().map_or(Binding::Null, Binding::Resource),
                );
                lowering.resources().call_to_destroy(Function::MemPoolDestroy, handle, pool.as_ref());
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "pool_attribute",
            doc: "Asks for one of a pool's attributes.",
            example: "{pool_attribute: {pool: p, name: reserved}, save: bytes}",
            fields: &[POOL, ATTRIBUTE, Field::OUT],
            calls: &[Function::MemPoolGetAttribute],
            beside: &[Field::save("The attribute's value.")],
            lower: |lowering, fields| {
                let [pool, name] = attribute(lowering, fields)?;
                let value = lowering.names().saved_output(fields, Type::Unsigned)?;
                lowering.call(Function::MemPoolGetAttribute, [pool, name, value]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "set_pool_attribute",
            doc: "Sets one of a pool's attributes.",
            example: "set_pool_attribute: {pool: p, name: release_threshold, value: 1GiB}",
            fields: &[
                POOL,
                ATTRIBUTE,
                Field::required(
                    "value",
                    Kind::Integer,
                    "The value. Write -1 for the largest possible value.",
                ),
            ],
            calls: &[Function::MemPoolSetAttribute],
            lower: |lowering, fields| {
                let [pool, name] = attribute(lowering, fields)?;
                let held = pool_attribute::TYPE.held_by(name.as_constant(), lowering.release());
                let scalar = held.scalar().expect("a pool's attributes are numbers");
                let value = lowering.read().value(&fields["value"], Type::Integer)?.into();
                let value = Argument::Reference(Box::new(CValue::Number { scalar, value, save: None }));
                lowering.call(Function::MemPoolSetAttribute, [pool, name, value]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "trim_pool",
            doc: "Gives a pool's unused memory back to the device.",
            example: "trim_pool: {pool: p, keep: 32MiB}",
            fields: &[
                POOL,
                Field::optional("keep", Kind::Size, "Bytes to leave reserved. The default is 0."),
            ],
            calls: &[Function::MemPoolTrimTo],
            lower: |lowering, fields| {
                let pool = lowering.names().handle(&fields["pool"], Pool)?;
                let keep = fields.map("keep", |node| lowering.read().value(node, Type::Integer))?;
                lowering.call(Function::MemPoolTrimTo, [pool, keep.unwrap_or(Expr::Constant(0)).into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn name_pool(
    lowering: &mut Lowering,
    fields: &Fields,
    function: Function,
    argument: Argument,
) -> Checked<()> {
    let pool = lowering.resources().create(fields, ResourceKind::Handle(Pool))?;
    lowering.resources().call_to_create(fields, &pool, function, [argument], |_| Ok(()))
}

fn attribute(lowering: &mut Lowering, fields: &Fields) -> Checked<[Argument; 2]> {
    let pool = lowering.names().handle(&fields["pool"], Pool)?;
    Ok([pool, lowering.read().enumerator(&fields["name"], "attribute", pool_attribute::ALL)?])
}
